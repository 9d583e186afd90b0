import { gate } from "../../contract/stages/gate.ts";
import { enterPhase } from "../../contract/transitions.ts";
import { count } from "../../contract/wording.ts";
import { nameLeftOut } from "../../workspace/strays.ts";
import type { Workspace } from "../../workspace/workspace.ts";
import { defaultMessageOf } from "../common/commit-message.ts";
import { noteEvidence } from "../common/evidence.ts";
import { cautionOnRivals } from "../common/rivals.ts";

/** Asks whether the run's head may land. */
export async function askToMerge(workspace: Workspace): Promise<void> {
  const { journal } = workspace;
  const [left_out] = await Promise.all([nameLeftOut(workspace), noteEvidence(workspace)]);
  await cautionOnRivals(journal);
  // A follow-up may have come meanwhile, and found no gate to withdraw.
  if (journal.run.queue.length > 0) return;
  journal.append(...enterPhase(journal.run, "merge"));
  const { head, base, changes } = journal.run;
  await journal.write({
    type: "approval_requested",
    approval: journal.nextId("a"),
    kind: "merge",
    title: `Merge ${count(changes.files, "file")} into ${base}`,
    commit: head ?? undefined,
    changes,
    left_out,
    cautions: gate.stateOf(journal.run).cautions,
    commit_message: defaultMessageOf(journal.run),
  });
}
