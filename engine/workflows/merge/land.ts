import { messageOf } from "../../contract/errors.ts";
import type { Uncommitted } from "../../contract/events.ts";
import { FailurePause } from "../../contract/pause.ts";
import { merge } from "../../contract/stages/merge.ts";
import { setRef } from "../../git/commit.ts";
import { trailerOf } from "../../git/land.ts";
import { putBack } from "../../git/replace-edits.ts";
import { tipOf } from "../../git/repository.ts";
import { changesTaken } from "../../workspace/brought.ts";
import type { Processes } from "../../workspace/processes.ts";
import { keptRefOf } from "../../workspace/refs.ts";
import type { Workspace } from "../../workspace/workspace.ts";
import type { BaseClaim } from "../common/base-claim.ts";
import { catchUp } from "../common/catch-up.ts";
import { confirmMove, moveBase } from "../common/move-base.ts";
import { cautionOnRivals } from "../common/rivals.ts";
import { squash } from "../common/squash.ts";

/** Lands the run's head on the base. If anything changes on the way, it returns early for that to be checked. */
export async function land(
  workspace: Workspace,
  processes: Processes,
  baseClaim: BaseClaim,
  signal: AbortSignal,
): Promise<void> {
  const { journal, git } = workspace;
  const { base } = journal.run;
  const tip = await tipOf(git, base);
  if (!tip) throw new FailurePause("landing_blocked", `The base branch ${base} is gone. Restore it, then resume.`);
  if (await cautionOnRivals(journal)) return;
  if (tip !== journal.run.base_commit) return catchUp(workspace, journal.run.base_commit ?? "", tip);
  const commit = await squash(workspace, processes, [tip]);
  if (!commit) return;

  const begin = async (replaces?: Uncommitted): Promise<boolean> => {
    if (replaces)
      await setRef(git, keptRefOf(journal.run, "replaced"), replaces.index === tip ? replaces.files : replaces.index);
    if (replaces?.bytes) await setRef(git, keptRefOf(journal.run, "bytes"), replaces.bytes);
    // This is the last moment at which a follow-up or a cancel can hold the change back.
    signal.throwIfAborted();
    if (journal.run.queue.length > 0) return false;
    await journal.write({ type: "landing_started", commit, base_commit: tip, replaces });
    return true;
  };
  const mover = {
    key: baseClaim.key,
    purpose: "landing",
    taken: changesTaken(journal),
    begin,
    settle: () => settle(workspace),
  } as const;
  const obstacle = await moveBase(workspace, { base, tip, commit }, mover);
  if (obstacle) throw new FailurePause("landing_blocked", obstacle.message);
}

/** Records whether the base holds the commit that was landing. True if it does. */
export async function settle(workspace: Workspace): Promise<boolean> {
  const { journal, git, worktree } = workspace;
  const { base, base_commit, uuid } = journal.run;
  const { landing } = merge.stateOf(journal.run);
  if (landing.is !== "under_way") return landing.is === "done";
  const move = { base, tip: base_commit ?? "", commit: landing.commit, at: landing.at };
  const confirm = async (): Promise<string | undefined> => {
    const landed = await confirmMove(git, move, trailerOf(uuid));
    if (!landed && landing.replaces) await putBackOrSay(workspace, move.tip, landing.replaces);
    return landed;
  };
  const commit = await confirm().catch((error: unknown) => {
    throw new FailurePause(
      "landing_blocked",
      `The change may or may not be on ${base}. Resume to look again.\n\n${messageOf(error)}`,
    );
  });
  await journal.write(
    commit ? { type: "merged", commit, branch: worktree.branch, base } : { type: "landing_abandoned" },
  );
  return commit !== undefined;
}

async function putBackOrSay({ journal, git }: Workspace, tip: string, edits: Uncommitted): Promise<void> {
  if (await putBack(git, journal.run.base, tip, edits)) return;
  const message = `Your checkout moved on during the landing, and may lack the edits that the run began with. They are at ${keptRefOf(journal.run, "replaced")}.`;
  journal.append({ type: "notice", message });
}
