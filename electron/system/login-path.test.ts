import { once } from "node:events";
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { describe, expect, onTestFinished, test } from "vitest";
import { LoginPath, mergePaths } from "./login-path.ts";

/** Probes a real `sh` whose start-up file is `profile`. */
function probe(profile: string, shell = "/bin/sh") {
  const home = mkdtempSync(join(tmpdir(), "vibe-login-"));
  writeFileSync(join(home, ".profile"), profile);
  const env = { HOME: home, SHELL: shell, PATH: "/usr/bin:/bin" };
  const loginPath = new LoginPath(env);
  onTestFinished(() => {
    loginPath.stop();
    rmSync(home, { recursive: true });
  });
  return { home, env, loginPath };
}

test("the shell's order wins over a dock's, and what a terminal added stays in front", () => {
  expect(mergePaths("/usr/bin:/bin", "/brew:/usr/bin:/bin")).toBe("/brew:/usr/bin:/bin");
  expect(mergePaths("/venv:/brew:/bin", "/brew:/new:/bin::/brew")).toBe("/venv:/brew:/new:/bin");
});

describe.skipIf(process.platform === "win32")("the login shell", () => {
  test("is understood through a banner, a prompt for input and echoed commands", async () => {
    const { env, loginPath } = probe(`printf 'Hi\\nPATH=/wrong'; read answer; set -v; PATH="/my tools:$PATH"`);
    await loginPath.firstAttempt;
    expect(loginPath.problem).toBeNull();
    expect(env.PATH).toMatch(/^\/my tools:/);
  });

  test("is not waited for once it has answered, though a program that it started holds its output open", async () => {
    const { home, env, loginPath } = probe(`sleep 600 & echo $! > "$HOME/pid"; PATH="/tools:$PATH"`);
    await loginPath.firstAttempt;
    process.kill(Number(readFileSync(join(home, "pid"), "utf8")));
    expect(loginPath.problem).toBeNull();
    expect(env.PATH).toMatch(/^\/tools:/);
  });

  test("is reported if it is too slow, and asked again with more patience", { timeout: 30_000 }, async () => {
    const { env, loginPath } = probe(`[ -e "$HOME/warm" ] || { : > "$HOME/warm"; sleep 600; }; PATH="/tools:$PATH"`);
    await loginPath.firstAttempt;
    expect(loginPath.problem).toContain("/bin/sh did not answer in 5 seconds");
    expect(env.PATH).toBe("/usr/bin:/bin");

    await once(loginPath, "changed");
    expect(loginPath.problem).toBeNull();
    expect(env.PATH).toMatch(/^\/tools:/);
  });

  test.each([
    ["exits", "exit 3", "/bin/sh", "/bin/sh ended with status 3 and gave no answer"],
    ["is missing", "", "/no/such/shell", "/no/such/shell could not be started (ENOENT)"],
  ])("is reported if it %s, and the launch's PATH is kept", async (_how, profile, shell, problem) => {
    const { env, loginPath } = probe(profile, shell);
    await loginPath.firstAttempt;
    expect(loginPath.problem).toContain(problem);
    expect(env.PATH).toBe("/usr/bin:/bin");
  });
});
