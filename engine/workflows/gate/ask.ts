import { pushTarget } from "../../contract/forge-wording.ts";
import { deliveryOf } from "../../contract/parts/published.ts";
import { gate } from "../../contract/stages/gate.ts";
import { enterPhase } from "../../contract/transitions.ts";
import { count } from "../../contract/wording.ts";
import { totalsOf } from "../../git/diff.ts";
import { nameLeftOut } from "../../workspace/strays.ts";
import type { Workspace } from "../../workspace/workspace.ts";
import { defaultMessageOf } from "../common/commit-message.ts";
import { noteEvidence } from "../common/evidence.ts";
import { cautionOnRivals } from "../common/rivals.ts";
import { unpushedOf } from "../common/unpushed.ts";
import { leaveToGoUnasked } from "./unasked.ts";

/** Asks whether the run's head may land. */
export async function askToMerge(workspace: Workspace): Promise<void> {
  const { journal, git } = workspace;
  const unpushed = await unpushedOf(git, journal.run);
  const leave = unpushed && leaveToGoUnasked(journal.run, unpushed);
  if (leave) return journal.write(leave);
  const [left_out] = await Promise.all([nameLeftOut(workspace), noteEvidence(workspace)]);
  await cautionOnRivals(journal);
  // A follow-up may have come meanwhile, and found no gate to withdraw.
  if (journal.run.queue.length > 0) return;
  journal.append(...enterPhase(journal.run, "merge"));
  const { head, base } = journal.run;
  const changes = unpushed ? totalsOf(unpushed.files) : journal.run.changes;
  const files = count(changes.files, "file");
  const titles = {
    merge: `Merge ${files} into ${base}`,
    open: `Open a pull request of ${files} into ${base}`,
    push: `Push ${changes.files > 0 ? files : `the merge of ${base}`} to ${pushTarget(journal.run)}`,
  };
  await journal.write({
    type: "approval_requested",
    approval: journal.nextId("a"),
    kind: "merge",
    title: titles[deliveryOf(journal.run)],
    commit: head ?? undefined,
    changes,
    left_out,
    cautions: gate.stateOf(journal.run).cautions,
    commit_message: defaultMessageOf(journal.run),
  });
}
