import { expect, test } from "vitest";
import { suite } from "../support/suite.ts";
import { WHY_NO_POSIX_FILES } from "../support/systems.ts";
import { shellTurns, userOf } from "../support/user.ts";
import { createWorld } from "../support/world.ts";

suite("with file modes", WHY_NO_POSIX_FILES, () => {
  test("a diff has modes and generated files, and a file that became a folder has only its own lines", async () => {
    const shell = `rm docs; mkdir docs; echo guide > docs/guide.md; echo more >> tool; chmod +x tool; rm link; ln -s tool link
    echo 1 > package-lock.json; echo 2 > api.gen; echo 3 > hidden.js; echo 'hidden.js linguist-generated' >> .gitattributes`;
    const files = { docs: "a file\n", tool: "true\n", link: "plain\n", ".gitattributes": "*.gen linguist-generated\n" };
    const world = createWorld({ files, script: shellTurns(shell) });
    const user = await userOf(world);
    await user.run();

    const { from, to, files: changed } = await user.call("diff", { run: "1a" });
    const linesOf = async (path: string) =>
      (await user.call("fileDiff", { from, to, path })).patch.match(/^[-+]\w.*/gm);

    expect(changed.filter(({ generated }) => generated).map(({ path }) => path)).toEqual([
      "api.gen",
      "package-lock.json",
    ]);
    expect(changed.slice(-3)).toMatchObject([
      { path: "link", mode: "120000" },
      {},
      { old_mode: "100644", mode: "100755", additions: 1 },
    ]);
    expect(await Promise.all(["docs", "docs/guide.md", "link"].map(linesOf))).toEqual([
      ["-a file"],
      ["+guide"],
      ["-plain", "+tool"],
    ]);
  });
});
