import { count } from "../../contract/wording.ts";
import type { HeldRun } from "../../workspace/workspace.ts";
import { enterPhase } from "../../contract/transitions.ts";
import { nameLeftOut } from "../../workspace/strays.ts";
import { defaultMessageOf } from "../shared/commit-message.ts";
import { cautionOnRivals } from "../shared/rivals.ts";

/** Asks whether the run's head may land. */
export async function gate(held: HeldRun): Promise<void> {
  const { journal } = held;
  const left_out = await nameLeftOut(held);
  await cautionOnRivals(held);
  // A follow-up may have come meanwhile, and found no gate to withdraw.
  if (journal.run.queue.length > 0) return;
  journal.append(...enterPhase(journal.run, "merge"));
  const { head, base, changes, progress } = journal.run;
  await journal.write({
    type: "approval_requested",
    approval: journal.nextId("a"),
    kind: "merge",
    title: `Merge ${count(changes.files, "file")} into ${base}`,
    commit: head ?? undefined,
    changes,
    left_out,
    cautions: progress.cautions,
    commit_message: defaultMessageOf(journal.run),
  });
}
