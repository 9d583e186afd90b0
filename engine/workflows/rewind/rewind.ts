import { requireAllowed } from "../../contract/decide.ts";
import { messageOf, VibeError } from "../../contract/errors.ts";
import type { Turn } from "../../contract/history.ts";
import type { Parsed } from "../../contract/operations.ts";
import { lastEditor } from "../../contract/parts/session.ts";
import { rewind } from "../../contract/stages/rewind.ts";
import { pause, withdraw } from "../../contract/transitions.ts";
import { listNames } from "../../contract/wording.ts";
import { setRef } from "../../git/commit.ts";
import { hasCommit } from "../../git/repository.ts";
import { checkpoint } from "../../workspace/checkpoint.ts";
import { keepFiles } from "../../workspace/keep-files.ts";
import { whileChanging } from "../../workspace/mend.ts";
import { keepUnder, keptRefOf } from "../../workspace/refs.ts";
import { resetWorktree } from "../../workspace/reset.ts";
import type { Workspace } from "../../workspace/workspace.ts";
import { worktreeStatus } from "../../workspace/worktree-status.ts";
import type { CommandContext } from "../work.ts";
import { turnsOf } from "./turns.ts";

/** Stops the run, keeps its work under a ref, and takes its branch and files back to the end of a turn. */
export async function beginRewind(
  { workspace, by, log, stop }: CommandContext,
  input: Parsed<"rewind">,
): Promise<void> {
  const { journal } = workspace;
  // A mistake must not stop a working agent.
  await findTurn(workspace, input.turn);
  await stop();
  requireAllowed(journal.run, "rewind");
  await checkpoint(workspace, lastEditor(journal.run));

  const { turn, commit, base_commit, changes } = await findTurn(workspace, input.turn);
  const { seq, approvals } = journal.run;
  const ref = keptRefOf(journal.run, `rewound-${seq}`);
  await keepUnder(workspace, ref);
  await log(
    { type: "rewind_started", turn, commit, base_commit, changes, ref, by },
    ...withdraw(approvals, "The run was rewound."),
  );
  const failure = await finishRewind(workspace);
  if (failure) throw failure;
}

/** Carries out the rewind that the log has begun, and pauses the run. Safe to repeat. Gives any failure. */
export async function finishRewind(workspace: Workspace): Promise<VibeError | undefined> {
  const { journal } = workspace;
  const { target } = rewind.stateOf(journal.run);
  if (!target) return undefined;
  const kept = `The work it had before is kept at ${target.ref}.`;
  try {
    await resetTo(workspace, target.commit, target.ref);
  } catch (error) {
    // Half of one turn's files and half of another's must not pass for the run's work.
    await resetTo(workspace, journal.run.head ?? "", target.ref).catch(() => {});
    const reason = `The files could not be taken back. Clear the cause, then rewind again. ${kept}`;
    const failure = new VibeError("git_failed", `${reason}\n\n${messageOf(error)}`);
    await journal.write({ type: "rewind_abandoned" }, ...pause(journal.run, "rewound", failure.message));
    return failure;
  }
  const point = target.turn === 0 ? "at the start" : `after turn ${target.turn}`;
  const reason = `The files are as they were ${point}. Tell the agent what to do instead, or resume. ${kept}`;
  await journal.write({ type: "rewound", ...target }, ...pause(journal.run, "rewound", reason));
  return undefined;
}

async function resetTo(workspace: Workspace, commit: string, ref: string): Promise<void> {
  const { journal, git, worktree } = workspace;
  if (!worktree.isWhole) return setRef(git, `refs/heads/${worktree.branch}`, commit);
  const status = await worktreeStatus(workspace);
  // After a crash, somebody may have worked here since the rewind began.
  if (status.changed.length > 0 || (status.head !== journal.run.head && status.head !== commit)) {
    await keepUnder(workspace, `${ref}-since`);
    journal.append({ type: "notice", message: `What the worktree held in mid-rewind is kept at ${ref}-since.` });
  }
  await whileChanging(workspace, false, () => resetWorktree(workspace, status, commit));
  // What only a later turn's .gitignore hid, such as build output, would otherwise go into the next checkpoint.
  const { changed, unfit } = await worktreeStatus(workspace);
  await keepFiles(workspace, [...changed, ...unfit]);
  // A submodule among them would now pass for deleted.
  if (changed.length > 0)
    await whileChanging(workspace, false, async () =>
      resetWorktree(workspace, await worktreeStatus(workspace), commit),
    );
}

async function findTurn({ journal, git }: Workspace, number: number): Promise<Turn> {
  const { id } = journal.run;
  requireAllowed(journal.run, "rewind");
  await journal.write();
  const turns = await turnsOf(journal.folder);
  const turn = turns.find((candidate) => candidate.turn === number);
  if (!turn) {
    const numbers = listNames(turns.map((candidate) => String(candidate.turn)));
    throw new VibeError("not_found", `Run ${id} has no turn ${number} to go back to. It has ${numbers}.`);
  }
  if (await hasCommit(git, turn.commit)) return turn;
  throw new VibeError("not_found", `git no longer has the files of turn ${number}. Choose another turn.`);
}
