import { existsSync, readdirSync, readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import type { Input, OperationName, Output } from "../../engine/contract/operations.ts";
import { isWorking, type Run } from "../../engine/contract/run.ts";
import type { Seam } from "../../engine/contract/seam.ts";
import type { Folder } from "./folder.ts";
import { RunLog } from "./run-log.ts";
import type { Script } from "./scripted-agent.ts";
import { until } from "./until.ts";
import type { World } from "./world.ts";

/** A script whose turns are each one shell command. */
export function shellTurns(...commands: string[]): Script {
  return { turns: commands.map((shell) => [{ shell }]) };
}

/** Lends a host to some work. */
type Visit = <Result>(work: (host: Seam) => Promise<Result>) => Promise<Result>;

/** The operations that give one run. */
type Change = { [Name in OperationName]: Output<Name> extends Run ? Name : never }[OperationName];

/** What an operation takes beside its run. */
type Details<Name extends OperationName> = Partial<Input<Name>>;

/** What a person does with runs. An action that can set a run going gives it once it has come to rest. */
function actionsOf(project: string, visit: Visit) {
  const logOf = (run: string) => new RunLog(project, run);
  const call = <Name extends OperationName>(name: Name, input: Input<Name>) => visit((host) => host.call(name, input));
  const drive = <Name extends Change>(name: Name, input: Input<Name>) =>
    visit(async (host) => rested(project, host, await host.call(name, input)));
  const pending = (run: string) => ({ run, approval: logOf(run).state.approvals[0]!.id });
  return {
    call,
    drive,
    run: (task: Details<"create"> = {}) => drive("create", { prompt: "Do it", ...task }),
    ask: (question: Details<"ask"> = {}) => drive("ask", { prompt: "Why?", ...question }),
    draft: (task: Details<"create"> = {}) => call("create", { prompt: "Do it", ...task, draft: true }),
    start: (run = "1a") => drive("start", { run }),
    approve: (run = "1a", answer: Details<"approve"> = {}) => drive("approve", { ...pending(run), ...answer }),
    reject: (run = "1a", answer: Details<"reject"> = {}) => drive("reject", { ...pending(run), ...answer }),
    send: (text = "Go on", run = "1a") => drive("send", { run, text }),
    resume: (run = "1a", changes: Details<"resume"> = {}) => drive("resume", { run, ...changes }),
    pr: (run = "1a", details: Details<"pr"> = {}) =>
      drive("pr", { run, approval: logOf(run).state.approvals[0]?.id, ...details }),
    cancel: (run = "1a") => call("cancel", { run }),
    discard: (run = "1a") => call("discard", { run }),
    undo: (run = "1a") => call("undo", { run }),
    rewind: (turn: number, run = "1a") => call("rewind", { run, turn }),
    show: (run = "1a") => call("show", { run }),
    changed: async (since: "base" | "review" = "base") =>
      (await call("diff", { run: "1a", since })).files.map(({ path }) => path),
  };
}

async function rested(project: string, host: Seam, { id, seq }: Run): Promise<Run> {
  const log = new RunLog(project, id);
  await until(
    () => [log.state].some((run) => run.seq >= seq && !isWorking(run)),
    () => `${id} to come to rest after ${log.types.slice(-8).join(", ")}`,
  );
  return host.call("show", { run: id });
}

/** A user with one host in the test's own process, which stays as a window's does. */
export async function userOf(world: World, idleAgents?: { most: number; ms: number }) {
  const host = await world.host(undefined, idleAgents);
  const { path } = world.project;
  return { ...actionsOf(path, (work) => work(host)), host, rested: (run: Run) => rested(path, host, run) };
}

/** A user with a new host for each action, which then closes as a command's does. */
export function passingUserOf(world: World, project = world.project.path) {
  return actionsOf(project, async (work) => {
    const host = await world.host(project);
    try {
      return await work(host);
    } finally {
      await host.close();
    }
  });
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
