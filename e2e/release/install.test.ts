import { execaSync } from "execa";
import { symlinkSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { expect, test } from "vitest";
import { Served } from "../server/serve.ts";
import type { Command } from "../support/command.ts";
import { PACKAGE_ROOT } from "../support/paths.ts";
import { REAL_AGENTS, addRealAgent, whyNoRealAgent } from "../support/real-agents.ts";
import { openShell } from "../support/services.ts";
import { suite } from "../support/suite.ts";
import { createWorld, type World } from "../support/world.ts";

async function succeeding(command: Command): Promise<Command> {
  const { exitCode, stdout, stderr } = await command.ended;
  expect(exitCode, stdout + stderr).toBe(0);
  return command;
}

/** npm with no network: the cache that `npm ci` filled has every package, filed under its registry's address. */
function npm(world: World, cwd: string, ...args: string[]): Promise<Command> {
  const setting = (name: string) => execaSync("npm", ["config", "get", name], { cwd: PACKAGE_ROOT }).stdout;
  const env = {
    npm_config_offline: "true",
    npm_config_audit: "false",
    npm_config_cache: setting("cache"),
    npm_config_registry: setting("registry"),
  };
  return succeeding(world.spawn("npm", args, { cwd, env }));
}

/** Each makes what `npm install` is given, from a clone of the last commit. */
const SOURCES: Record<string, (world: World, clone: string) => Promise<string>> = {
  async "the tarball"(world, clone) {
    symlinkSync(join(PACKAGE_ROOT, "node_modules"), join(clone, "node_modules"));
    const { stdout } = await npm(world, clone, "pack", "--silent");
    return join(clone, stdout.trim().split("\n").at(-1)!);
  },
  "a git URL": async (_world, clone) => `git+${pathToFileURL(clone).href}`,
};

suite("an installed copy", whyNoRealAgent("claude"), () => {
  test.for(Object.keys(SOURCES))(
    "from %s runs the demo, the server with its page and a shell, and a real agent",
    { timeout: 900_000 },
    async (source) => {
      const world = createWorld();
      const clone = world.root.file("clone");
      world.root.git("-c", "safe.directory=*", "clone", "--quiet", PACKAGE_ROOT, clone);
      const home = world.folder("installed");
      home.write({ "package.json": { private: true } });
      await npm(world, home.path, "install", await SOURCES[source](world, clone));
      await succeeding(world.spawn("rm", ["-rf", clone]));
      const vibe = (...args: string[]) => world.spawn(home.file("node_modules/.bin/vibe"), args);

      expect((await succeeding(vibe("demo"))).stdout).toContain("Merged into main");

      const server = vibe("serve", "--json", "--port", "0");
      await server.printed("}\n");
      const { url, api, token, client: seam } = new Served(server);
      const [, script] = /<script[^>]* src="([^"]+)"/.exec(await (await fetch(url)).text())!;
      expect((await fetch(new URL(script, url))).headers.get("content-type")).toContain("javascript");
      const listing = `import { VibeClient } from "vibe/client"; console.log(await new VibeClient({ endpoint: ${JSON.stringify({ url, api, token })} }).call("list", {}))`;
      const client = world.spawn("node", ["--input-type=module"], { cwd: home.path, input: listing });
      expect((await succeeding(client)).stdout).toBe("[]\n");
      const shell = await openShell(seam, null);
      await shell.type("echo shell-$((6*7))\r");
      await shell.shows("shell-42");
      await server.stop();

      const model = await addRealAgent(world, "claude");
      model.follow([
        () => ({ tool: REAL_AGENTS.claude.write(world.worktree().file("new.txt"), "real\n") }),
        { text: "Done." },
      ]);
      await succeeding(vibe("run", "Add a file", "--check", "test -f new.txt", "--gates", "none"));
      expect(world.project.read("new.txt")).toBe("real\n");
    },
  );
});
