import { existsSync, readdirSync, readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import type { Input } from "../../engine/contract/operations.ts";
import { isWorking, type Run } from "../../engine/contract/run.ts";
import type { Folder } from "./folder.ts";
import type { Script } from "./scripted-agent.ts";
import { until } from "./until.ts";
import type { World } from "./world.ts";

/** A script whose turns are each one shell command. */
export function shellTurns(...commands: string[]): Script {
  return { turns: commands.map((shell) => [{ shell }]) };
}

/** Drives runs through a host in the test's own process. Each action gives the run once it has come to rest. */
export async function userOf(world: World) {
  const host = await world.host();
  const rested = async ({ id, seq }: Run): Promise<Run> => {
    const log = world.log(id);
    await until(
      () => log.envelopes.length >= seq && !isWorking(log.state),
      () => `${id} to come to rest after ${log.types.slice(-8).join(", ")}`,
    );
    return host.call("show", { run: id });
  };
  return {
    host,
    rested,
    run: async (task: Partial<Input<"create">> = {}) => rested(await host.call("create", { prompt: "Do it", ...task })),
    approve: async (run = "1a", answer: Partial<Input<"approve">> = {}) =>
      rested(await host.call("approve", { run, approval: world.log(run).state.approvals[0]!.id, ...answer })),
    send: async (text = "Go on", run = "1a") => rested(await host.call("send", { run, text })),
    resume: async (run = "1a") => rested(await host.call("resume", { run })),
    discard: (run = "1a") => host.call("discard", { run }),
    undo: (run = "1a") => host.call("undo", { run }),
    changed: async (since: "base" | "review" = "base") =>
      (await host.call("diff", { run: "1a", since })).files.map(({ path }) => path),
  };
}

/** By path, the text of the files in each folder that a run has kept, but for git's own. */
export function keptFiles({ kept_files }: Run): Record<string, string>[] {
  return kept_files.map(({ folder }) => {
    const paths = existsSync(folder) ? readdirSync(folder, { recursive: true, encoding: "utf8" }) : [];
    const files = paths.filter((path) => !/(^|\/)\.git(\/|$)/.test(path) && statSync(join(folder, path)).isFile());
    return Object.fromEntries(files.map((path) => [path, readFileSync(join(folder, path), "utf8")]));
  });
}

/** Gives the project a submodule that it has checked out, and gives that submodule's remote. */
export function addSubmodule(world: World, path = "lib", parent: Folder = world.project): Folder {
  const remote = world.folder(`${path.replaceAll("/", "-")}-remote`);
  remote.git("init", "--quiet");
  remote.commit({ "lib.txt": "first\n" });
  parent.git("-c", "protocol.file.allow=always", "submodule", "add", "--quiet", remote.path, path);
  parent.git("commit", "--quiet", "--message", `Add ${path}`);
  return remote;
}

/** Collects all that no ref keeps. */
export const COLLECT_GARBAGE = "git reflog expire --expire=now --all && git gc --quiet --prune=now";
