import { rmSync, symlinkSync } from "node:fs";
import { expect, test } from "vitest";
import { suite } from "../support/suite.ts";
import { WHY_NO_SHEBANGS } from "../support/systems.ts";
import { createWorld } from "../support/world.ts";

const OWN_SHELL = '#!/bin/sh\necho "$2" >> "$HOME/commands"\nexec /bin/sh "$@"\n';

test("setup and checks run in bash", async () => {
  const command = "source ./tools.sh && [[ $TOOLS == yes ]]";
  const world = createWorld({ files: { "tools.sh": "TOOLS=yes\n" }, config: { setup: [command], checks: [command] } });

  expect(await world.user.run({ prompt: "Write a file", gates: [] })).toMatchObject({ status: "done" });

  expect(world.agent.prompts).toHaveLength(1);
});

suite("with a shell that is a script, or a link to /bin/sh", WHY_NO_SHEBANGS, () => {
  test("the project's shell beats the user's, and a run keeps the one that it was created with", async () => {
    const world = createWorld({
      files: { "tools/shell": OWN_SHELL },
      user: { shell: "sh" },
      config: { shell: "tools/shell", checks: ["true"] },
    });
    await world.user.draft({ prompt: "Write a file" });
    world.project.write({ ".vibe/config.json": {} });

    await world.user.start();

    expect(world.home.read("commands")).toBe("true\n");
    expect((await world.user.draft({ prompt: "Another" })).settings.shell).toMatch(/bin\/sh$/);
  });

  test("with no bash, a run has no shell of its own and uses /bin/sh", async () => {
    const world = createWorld({ config: { checks: ['[ "$0" = /bin/sh ]'] } });
    world.env.PATH = world.bin.path;

    expect(await world.user.run({ prompt: "Write a file", gates: [] })).toMatchObject({ status: "done" });

    expect(world.log().state.settings.shell).toBeUndefined();
  });

  test("a missing shell is refused before a run is made or started", async () => {
    const world = createWorld({ user: { shell: "mine" } });
    const host = await world.host();
    await expect(host.call("create", { prompt: "Fix" })).rejects.toThrow('The shell "mine" was not found');
    expect((await host.call("project", {})).problems).toEqual([expect.stringContaining('set "shell"')]);

    symlinkSync("/bin/sh", world.bin.file("mine"));
    await host.call("create", { prompt: "Fix", draft: true });
    rmSync(world.bin.file("mine"));

    await expect(host.call("start", { run: "1a" })).rejects.toThrow("is not a program");
  });
});

test("the agent, checks and hooks get no editor or pager that waits, and an agent in a terminal keeps them", async () => {
  const probe = (name: string) =>
    `echo "$(git var GIT_EDITOR) $GIT_SEQUENCE_EDITOR $EDITOR $VISUAL $PAGER $GIT_PAGER $GH_EDITOR" > "$HOME/${name}"`;
  const world = createWorld({ user: { agent: "mine" }, config: { checks: [probe("check")] } });
  const script = { turns: [[{ shell: probe("agent") }, { write: "a.txt", text: "a" }]] };
  world.addAgent("mine", script, { terminal: { command: "sh", args: ["-c", probe("terminal")] } });
  world.project.write({ ".git/hooks/post-merge": `#!/bin/sh\n${probe("hook")}\n` });
  for (const name of ["GIT_EDITOR", "GIT_SEQUENCE_EDITOR", "EDITOR", "VISUAL", "PAGER", "GIT_PAGER", "GH_EDITOR"]) {
    world.env[name] = "waits";
  }

  await world.user.run({ prompt: "Write a file", gates: [] });
  await world.vibe("launch", "--here");

  for (const name of ["agent", "check", "hook"]) expect(world.home.read(name)).toBe("true true true true cat cat \n");
  expect(world.home.read("terminal").trim().split(" ")).toEqual(Array(7).fill("waits"));
});
