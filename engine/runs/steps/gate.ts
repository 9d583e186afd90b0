import { count } from "../../contract/wording.ts";
import type { HeldRun } from "../held-run.ts";
import { enterPhase } from "../transitions.ts";

/** Asks whether the run's head may land. */
export function gate({ journal }: HeldRun): Promise<void> {
  journal.append(...enterPhase(journal.run, "merge"));
  const { head, base, changes } = journal.run;
  return journal.write({
    type: "approval_requested",
    approval: journal.nextId("a"),
    kind: "merge",
    title: `Merge ${count(changes.files, "file")} into ${base}`,
    commit: head ?? undefined,
    changes,
  });
}
