import { messageOf, VibeError } from "../../contract/errors.ts";
import { canRewind, type Turn } from "../../contract/history.ts";
import type { Parsed } from "../../contract/operations.ts";
import type { Run } from "../../contract/run.ts";
import { listNames } from "../../contract/wording.ts";
import { setRef } from "../../git/commit.ts";
import { hasCommit } from "../../git/repository.ts";
import type { CommandContext } from "../command-context.ts";
import { takeBack } from "../hand-over.ts";
import type { HeldRun } from "../held-run.ts";
import { checkpoint } from "../steps/checkpoint.ts";
import { pause, withdraw } from "../transitions.ts";
import { keepFiles } from "../workspace/keep-files.ts";
import { whileChanging } from "../workspace/mend.ts";
import { keepUnder, keptRefOf } from "../workspace/refs.ts";
import { resetWorktree } from "../workspace/reset.ts";
import { worktreeStatus } from "../workspace/worktree-status.ts";
import { turnsOf } from "./turns.ts";

/** Stops the run, keeps its work under a ref, and takes its branch and files back to the end of a turn. */
export async function rewind(context: CommandContext, input: Parsed<"rewind">): Promise<void> {
  const { journal, by, log, stopDriver } = context;
  // A mistake must not stop a working agent.
  await findTurn(context, input.turn);
  await stopDriver();
  await takeBack(context);
  refuseRewind(journal.run);
  await checkpoint(context, journal.run.queue.some(({ sent }) => sent) ? "agent" : "outside");

  const { turn, commit, base_commit, changes } = await findTurn(context, input.turn);
  const { seq, approvals } = journal.run;
  const ref = keptRefOf(journal.run, `rewound-${seq}`);
  await keepUnder(context, ref);
  await log(
    { type: "rewind_started", turn, commit, base_commit, changes, ref, by },
    ...withdraw(approvals, "The run was rewound."),
  );
  const failure = await finishRewind(context);
  if (failure) throw failure;
}

/** Carries out the rewind that the log has begun, and pauses the run. Safe to repeat. Gives any failure. */
export async function finishRewind(held: HeldRun): Promise<VibeError | undefined> {
  const { journal } = held;
  const target = journal.run.progress.rewind;
  if (!target) return undefined;
  const kept = `The work it had before is kept at ${target.ref}.`;
  try {
    await resetTo(held, target.commit, target.ref);
  } catch (error) {
    // Half of one turn's files and half of another's must not pass for the run's work.
    await resetTo(held, journal.run.head ?? "", target.ref).catch(() => {});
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

async function resetTo(held: HeldRun, commit: string, ref: string): Promise<void> {
  const { journal, git, worktree } = held;
  if (!worktree.isWhole) return setRef(git, `refs/heads/${worktree.branch}`, commit);
  const status = await worktreeStatus(held);
  // After a crash, somebody may have worked here since the rewind began.
  if (status.changed.length > 0 || (status.head !== journal.run.head && status.head !== commit)) {
    await keepUnder(held, `${ref}-since`);
    journal.append({ type: "notice", message: `What the worktree held in mid-rewind is kept at ${ref}-since.` });
  }
  await whileChanging(held, false, () => resetWorktree(held, status, commit));
  // What only a later turn's .gitignore hid, such as build output, would otherwise go into the next checkpoint.
  const { changed, unfit } = await worktreeStatus(held);
  await keepFiles(held, [...changed, ...unfit]);
  // A submodule among them would now pass for deleted.
  if (changed.length > 0)
    await whileChanging(held, false, async () => resetWorktree(held, await worktreeStatus(held), commit));
}

async function findTurn({ journal, git }: HeldRun, number: number): Promise<Turn> {
  const { id } = journal.run;
  refuseRewind(journal.run);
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

function refuseRewind(run: Run): void {
  if (canRewind(run)) return;
  const refuse = (why: string): VibeError => new VibeError("wrong_state", `Run ${run.id} ${why}`);
  if (run.outcome === "discarded") throw refuse(`is discarded. Bring it back first, with "vibe undo ${run.id}".`);
  if (run.progress.turns === 0) throw refuse("has had no turn yet, so there is nothing to rewind.");
  throw refuse(`has left its worktree, or is about to. "vibe undo ${run.id}" takes back a merge.`);
}
