import { expect, test } from "vitest";
import { suite } from "../../e2e/support/suite.ts";
import { WHY_NO_POSIX_SHELL } from "../../e2e/support/systems.ts";
import { mergeEnvironments, mergePaths } from "./login-environment.ts";

test("the shell's order wins over a dock's, and what a terminal added stays in front", () => {
  expect(mergePaths("/usr/bin:/bin", "/brew:/usr/bin:/bin")).toBe("/brew:/usr/bin:/bin");
  expect(mergePaths("/venv:/brew:/bin", "/brew:/new:/bin::/brew")).toBe("/venv:/brew:/new:/bin");
});

suite("with a login shell", WHY_NO_POSIX_SHELL, () => {
  test("the shell's variables win over a dock's, and a terminal's over the shell's", () => {
    const launch = { PATH: "/bin", LANG: "C", UNSET: "1" };
    const shell = { PATH: "/bin", LANG: "de_DE.UTF-8", KEY: "dummy" };
    expect(mergeEnvironments(launch, shell)).toEqual(shell);
    expect(mergeEnvironments({ ...launch, TERM: "xterm" }, shell)).toEqual({ ...launch, TERM: "xterm", KEY: "dummy" });
  });
});
