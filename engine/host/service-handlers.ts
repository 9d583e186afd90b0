import { parseInput, VibeError } from "../contract/errors.ts";
import { refuseLaterRun } from "../contract/later.ts";
import { WatchTarget, type serviceOperations } from "../contract/service-operations.ts";
import { isUp, type DevServer, type OpenShell, type ScreenUpdate } from "../contract/services.ts";
import { refuseAgent } from "../contract/access.ts";
import { operations } from "../contract/operations.ts";
import { refuseForeignRun } from "../runs/foreign.ts";
import { hostDev } from "../runs/services/dev.ts";
import { Shells } from "../runs/services/shells.ts";
import { worktreePathOf, type Site } from "../runs/services/site.ts";
import type { Exit } from "../system/supervisor.ts";
import { readDevOutput, watchDevOutput } from "../workspace/services/dev-output.ts";
import { toOwner, type Caller, type Handlers } from "./caller.ts";

export const serviceHandlers: Pick<Handlers, keyof typeof serviceOperations> = {
  path: async ({ runs, project }, { run }) => ({ path: worktreePathOf(project, await runs.find(run)) }),
  shell: async (caller, { run, columns = 80, rows = 24 }) =>
    Shells.of(caller.runs.services).open(run === undefined ? undefined : await siteOf(caller, run), { columns, rows }),
  shells: ({ runs, project }, { run }) =>
    Shells.of(runs.services).list(run === undefined ? null : project.store.locate(run).id),
  typeInShell: ({ runs }, { shell, text }) => Shells.of(runs.services).find(shell).type(text),
  resizeShell: ({ runs }, { shell, ...size }) => Shells.of(runs.services).find(shell).resize(size),
  closeShell: ({ runs }, { shell }) => (shell.startsWith("shell-") ? runs.services.stop(shell) : undefined),
  dev: startDev,
  stopDev: toOwner("stopDev"),
  devOutput: ({ project }, { run }) => ({ text: readDevOutput(project.store.locate(run)) }),
};

async function siteOf({ runs, project, by }: Caller, ref: string): Promise<Site> {
  const { folder, run } = await runs.find(ref);
  refuseLaterRun(run);
  await refuseForeignRun(project.git, folder);
  return {
    folder,
    run,
    announce: (input) => runs.command(folder, { name: "startService", input, by }, false, { isUntracked: true }),
  };
}

async function startDev(caller: Caller, { run: ref, restart }: { run: string; restart: boolean }): Promise<DevServer> {
  const { runs, by, isAgent } = caller;
  const current = async (): Promise<DevServer | null> => (await runs.find(ref)).run.dev;
  if (restart) await toOwner("stopDev")(caller, { run: ref });
  const site = await siteOf(caller, ref);
  if (isUp(site.run.dev)) return site.run.dev;
  const starting = isAgent
    ? runs.command(site.folder, { name: "hostDev", input: {}, by })
    : hostDev(runs.services, site);
  await starting.catch(async (error: unknown) => {
    // Another caller was quicker.
    if (!isUp(await current())) throw error;
  });
  const dev = await current();
  if (dev) return dev;
  throw new VibeError("internal", "The dev server's start is not in the run's log. Try again.");
}

export async function* watch(
  { runs, project, isAgent }: Caller,
  input: unknown,
  signal: AbortSignal,
): AsyncGenerator<ScreenUpdate> {
  const target = parseInput(WatchTarget, input);
  if ("run" in target) return yield* watchDevOutput(project.store.locate(target.run), signal);
  if (isAgent) refuseAgent(operations.typeInShell.access, target);
  yield* Shells.of(runs.services).find(target.shell).watch(signal);
}

/** As the operation `shell`, but in this process's own terminal, and to the shell's end. */
export async function shellHere(
  caller: Caller,
  run: string,
  onReady: (shell: OpenShell, cwd: string) => void,
): Promise<Exit> {
  if (caller.isAgent) refuseAgent(operations.shell.access, {});
  return Shells.of(caller.runs.services).here(
    await siteOf(caller, parseInput(operations.path.input, { run }).run),
    onReady,
  );
}
