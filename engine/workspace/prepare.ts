import { readdirSync } from "node:fs";
import { VibeError } from "../contract/errors.ts";
import { LIMITS } from "../contract/limits.ts";
import { FailurePause, type Pause } from "../contract/pause.ts";
import { isQuestion } from "../contract/run.ts";
import { notices } from "../contract/transitions.ts";
import { firstLine, listNames } from "../contract/wording.ts";
import { recentSubjects } from "../git/commit.ts";
import { checkoutHookOf } from "../git/hooks.ts";
import { PathSet } from "../git/path-set.ts";
import { tipOf } from "../git/repository.ts";
import { statusOf } from "../git/status.ts";
import { alignSubmodules } from "../git/submodules.ts";
import { asConfigured } from "../git/wary.ts";
import { rememberProject } from "../store/known-projects.ts";
import { withLock } from "../store/lock.ts";
import { checkpoint } from "./checkpoint.ts";
import { copyFiles } from "./copy-files.ts";
import { keepFiles, WHOLE_WORKTREE } from "./keep-files.ts";
import { mendWorktree, whileChanging } from "./mend.ts";
import { keptPortOf } from "./port.ts";
import { describeFailure, type CommandResult, type Processes, type Program } from "./processes.ts";
import { pin } from "./refs.ts";
import { stopServices } from "./services/stop.ts";
import { noteGenerated } from "./strays.ts";
import type { Ground } from "./venue.ts";
import type { Workspace } from "./workspace.ts";

const EXAMPLE_SUBJECTS = 8;
const SUBJECT_CHARS = 100;
const SETUP_ADVICE = "Fix the cause or change the run's setup, then resume.";

/** @param from The commit to begin from, if that is not the tip of the base. */
export async function begin({ journal, git, worktree }: Workspace, from?: string): Promise<void> {
  const { base, base_commit: known } = journal.run;
  const base_commit = known ?? from ?? (await tipOf(git, base));
  if (!base_commit) throw new VibeError("not_found", `The base branch ${base} is gone. Restore it, then resume.`);
  const port = await keptPortOf(git.cwd, journal.run);
  await journal.write({ type: "run_started", base_commit, branch: worktree.branch, worktree: worktree.path, port });
}

/** Makes the worktree, or rebuilds it from the branch, and gives it all that the user's checkout has. */
export async function prepare(workspace: Workspace, processes: Processes, signal: AbortSignal): Promise<void> {
  const { journal, git, worktree, dataDir } = workspace;
  const head = journal.run.head ?? "";
  await mendWorktree(workspace);
  if (!worktree.isWhole) await stopServices(journal, "was stopped, since its worktree was gone");
  // Whatever is here isn't a checkout that git can read, so nothing proves that it is safe to delete.
  if (worktree.exists && !worktree.adminDir && readdirSync(worktree.path).length > 0)
    await keepFiles(workspace, [WHOLE_WORKTREE]);
  rememberProject(dataDir, git.cwd);
  await withLock(journal.folder.store.path, () => worktree.register(head));
  const [subjects] = await Promise.all([
    recentSubjects(git, journal.run.base_commit ?? head, EXAMPLE_SUBJECTS),
    whileChanging(workspace, false, () => worktree.populate()),
    pin(workspace, head),
  ]);
  journal.append(...notices(await alignSubmodules(worktree.git, git)));

  const { copy, setup } = journal.run.settings;
  const hook = await checkoutHookFor(workspace);
  const hasSteps = copy.length > 0 || setup.length > 0 || hook !== undefined;
  const { copied, failure } = hasSteps
    ? await noteGenerated(workspace, "setup", async () => {
        const { copied: files, missing } = await copyFiles(workspace, signal);
        journal.append(
          ...notices(missing.map((entry) => `"copy" names ${entry}, but the project has no such untracked file.`)),
        );
        return { copied: files, failure: await setUp(workspace, processes, hook) };
      })
    : { copied: [], failure: undefined };
  if (failure) throw setupFailure(failure);
  if (hasSteps) await warnOfSetupEdits(workspace, copied);
  const examples = subjects.map((subject) => firstLine(subject, SUBJECT_CHARS));
  await journal.write({ type: "worktree_ready", copied, worktree: worktree.path, subjects: examples });
  // What setup changed must not be taken for the edits of a turn that was only to read.
  if (hasSteps) await checkpoint(workspace, "outside");
}

/** Enters the venue. A place on a runner may be newer than the worktree, and is then set up first. */
export async function enterSetUp(workspace: Workspace, processes: Processes): Promise<Ground> {
  const ground = await processes.enter();
  if (!workspace.venue.lacksSetUp) return ground;
  const failure = await setUp(workspace, processes, await checkoutHookFor(workspace));
  if (failure) throw setupFailure(failure);
  return ground;
}

/** The arguments with which git runs the post-checkout hook in the venue, if there is one. */
export async function checkoutHookFor({ journal, home, worktree, venue }: Workspace): Promise<string[] | undefined> {
  if (isQuestion(journal.run)) return undefined;
  const hook = await checkoutHookOf(home.git, asConfigured(home.git, worktree));
  // A clone's config names its hooks.
  return hook && [...(venue.isLocal ? hook.options : []), ...hook.args];
}

function setupFailure(failure: CommandResult): Pause {
  return new FailurePause("setup_failed", `${SETUP_ADVICE}\n\n${describeFailure(failure)}`);
}

/**
 * Gives the first failure.
 *
 * @param hook The arguments with which git runs the post-checkout hook, if there is one.
 */
async function setUp(
  { journal, venue }: Workspace,
  processes: Processes,
  hook: string[] | undefined,
): Promise<CommandResult | undefined> {
  if (hook ?? journal.run.settings.setup.length > 0) await processes.enter();
  const run = async (command: string, program?: Program): Promise<CommandResult> => {
    const call = journal.nextId("c");
    await journal.write({ type: "setup_started", call, command });
    const result = await processes.call(call, command, program);
    journal.append({ type: "setup_finished", ...result });
    return result;
  };
  if (
    hook &&
    !(await run("post-checkout hook", { command: "git", args: hook, timeoutMs: LIMITS.checkoutHookMs })).passed
  ) {
    journal.append({
      type: "notice",
      message: "Your post-checkout hook failed. The run goes on without what it does.",
    });
  }
  for (const command of journal.run.settings.setup) {
    const result = await run(command);
    if (!result.passed) return result;
  }
  venue.noteSetUp();
  return undefined;
}

/** A rewritten lock file would otherwise pass for the agent's work. */
async function warnOfSetupEdits({ journal, worktree, venue }: Workspace, copied: string[]): Promise<void> {
  await venue.fetch();
  const { changed } = await statusOf(worktree.git, new PathSet(copied));
  if (changed.length === 0) return;
  const advice = "To keep such files out, have git ignore them, or use a command that leaves them alone.";
  journal.append({
    type: "notice",
    message: `Setup changed ${listNames(changed)}, which will be merged too. ${advice}`,
  });
}
