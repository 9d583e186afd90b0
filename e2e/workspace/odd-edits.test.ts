import { execFileSync } from "node:child_process";
import { expect, test } from "vitest";
import { suite } from "../support/suite.ts";
import { WHY_NO_POSIX_FILES, WHY_NO_SIGNALS } from "../support/systems.ts";
import { COLLECT_GARBAGE, shellTurns } from "../support/user.ts";
import { createWorld, type World } from "../support/world.ts";

const files = { ".gitignore": "*.log\n", "a.txt": "a\n", tool: "tool\n", "docs/one.txt": "one\n", ".env": "KEY=\n" };

function sh({ project, env }: World, line: string): string {
  return execFileSync("sh", ["-ec", line], { cwd: project.path, env, encoding: "utf8", stdio: "pipe" });
}

/** Every file and link of the user's, ignored or not, with what it holds. */
function filesOf(world: World): string {
  const find = "find . -name .git -prune -o -name .vibe -prune -o ! -name made.txt";
  return sh(world, `{ ${find} -type f -exec cksum {} +; ${find} -type l -print -exec readlink {} ';'; } | sort`);
}

const EDITS = {
  "a staged rename": "git mv a.txt 'b c.txt'",
  "a file that was added and then deleted": "echo new > new.txt; git add new.txt; rm new.txt; echo more >> a.txt",
  "an edit that is only staged": "echo more >> tool; git add tool; echo tool > tool; echo more >> a.txt",
  "an ignored file that was added by force": "echo new > new.log; git add -f new.log",
  "a file in a folder's place": "rm -r docs; echo docs > docs",
  "a folder in a file's place": "rm tool; mkdir tool; echo main > tool/main",
  "a link in a folder's place": "mv docs site; ln -s site docs",
  "a link in a file's place": "rm tool; ln -s a.txt tool",
  "a file that is no longer tracked": "git rm -q --cached .env; echo .env >> .gitignore; echo KEY=secret > .env",
  "a file that is no longer tracked, and is as it was": "git rm -q --cached .env; echo .env >> .gitignore",
  "a file that was only taken out of the index": "git rm -q --cached tool; echo more >> tool",
};

async function atGate(edit: string, turn = "echo agent > made.txt") {
  const world = createWorld({ files, script: shellTurns(turn) });
  sh(world, edit);
  const before = filesOf(world);
  expect(await world.user.run({ with_changes: true })).toMatchObject({ status: "waiting", reason: null });
  return { world, before };
}

async function expectToOutlast(edit: string) {
  const { world, before } = await atGate(edit);
  sh(world, "echo made.txt >> .git/info/exclude; echo mine > made.txt");
  const status = sh(world, "git status --porcelain");

  expect((await world.user.approve()).reason_code).toBe("landing_blocked");
  expect([filesOf(world), sh(world, "git status --porcelain")]).toEqual([before, status]);

  sh(world, "rm made.txt");
  expect(await world.user.resume()).toMatchObject({ outcome: "merged", reason: null });
  expect(filesOf(world)).toBe(before);
  expect(sh(world, "git log -p main")).not.toContain("secret");

  await world.user.undo();
  expect(filesOf(world)).toBe(before);
}

test.for(Object.entries(EDITS))("%s outlasts a failed landing, a landing and an undo", ([, edit]) =>
  expectToOutlast(edit),
);

suite("with any name", WHY_NO_POSIX_FILES, () => {
  test("names like patterns outlast those too", () =>
    expectToOutlast("echo x > '*.txt'; echo x > ':(top)x'; echo x > ./-n; echo x > 'two\nlines'"));
});

test.for([
  ["line ends", "git config core.autocrlf true; printf 'a\\r\\nb\\n' > a.txt"],
  [
    "lines",
    "git config filter.strip.clean 'grep -v out'; echo 'a.txt filter=strip' > .git/info/attributes; printf 'in\\nout\\n' > a.txt",
  ],
])(
  "the %s that git's filters take from a file come back after a failed landing, and after an undo",
  async ([, edit]) => {
    const { world, before } = await atGate(edit);
    sh(world, "echo made.txt >> .git/info/exclude; echo mine > made.txt");
    await world.user.approve();
    expect(filesOf(world)).toBe(before);

    sh(world, "rm made.txt");
    expect((await world.user.resume()).outcome).toBe("merged");
    sh(world, COLLECT_GARBAGE);
    await world.user.undo();

    expect(filesOf(world)).toBe(before);
  },
);

test("an ignored file that would have to make way with the edits is in the way", async () => {
  const { world, before } = await atGate("rm tool; mkdir tool; echo main > tool/main; echo x > tool/x.log");

  expect((await world.user.approve()).reason).toContain("in the way: tool/x.log.");
  expect(filesOf(world)).toBe(before);
});

test("undo doesn't give a file back in place of a folder of ignored files", async () => {
  const { world } = await atGate("echo mine > notes", "rm notes; echo agent > made.txt");
  await world.user.approve();
  world.project.write({ "notes/today.log": "newer\n" });

  await world.user.undo();

  expect(world.project.read("notes/today.log")).toBe("newer\n");
  expect(world.log().all("notice").at(-1)?.message).toContain("-replaced");
});

test.for([
  [
    "in a merge with conflicts",
    "git switch -qc other; echo 1 > a.txt; git commit -qam 1; git switch -q main; echo 2 > a.txt; git commit -qam 2; ! git merge other",
  ],
  [
    "in a rebase with conflicts",
    "git switch -qc other; echo 1 > a.txt; git commit -qam 1; git switch -q main; git rm -q a.txt; git commit -qm 2; ! git rebase other",
  ],
  [
    "beside other repositories and a pipe",
    "git init -q inner; git -C inner commit -q --allow-empty -m 1; git add inner; git init -q empty; mkfifo pipe",
  ],
  [
    "in a sparse checkout",
    "git sparse-checkout set --no-cone /a.txt; echo more >> a.txt; mkdir docs; echo new > docs/new.txt",
  ],
])("a question is answered %s", async ([, edit]) => {
  const world = createWorld({ files, script: { turns: [[{ say: "Because." }]] } });
  sh(world, edit);
  const status = sh(world, "git status --porcelain");

  expect(await world.user.ask()).toMatchObject({ outcome: "answered", reason: null });
  expect(sh(world, "git status --porcelain")).toBe(status);
});

suite("with a hook that kills git", WHY_NO_SIGNALS, () => {
  test("edits that can't be put back, since the landing was killed and the base then moved, are named", async () => {
    const { world } = await atGate("echo more >> a.txt");
    const hook = ".git/hooks/reference-transaction";
    const isMerging = `[ "$1" = committed ] && [ -n "$VIBE_LANDING" ] && grep -q ORIG_HEAD || exit 0`;
    world.project.write({
      [hook]: `#!/bin/sh\n${isMerging}\nrm "$0"; git commit -q --allow-empty -m Mine; kill $PPID\n`,
    });
    sh(world, `chmod +x ${hook}`);

    await world.user.approve();

    expect(world.log().types).toContain("landing_abandoned");
    expect(world.log().all("notice")).toMatchObject([{ message: expect.stringContaining("-replaced") }]);
  });
});
