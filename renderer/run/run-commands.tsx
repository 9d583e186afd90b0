import { useState, type ComponentType, type ReactNode } from "react";
import type { ActionId, RunAction } from "../../engine/contract/actions.ts";
import { isPushAgain } from "../../engine/contract/forms.ts";
import type { Run } from "../../engine/contract/run.ts";
import { BudgetDialog } from "../budget/run-budget.tsx";
import { seam } from "../connection/bridge.ts";
import { useAction } from "../connection/queries.ts";
import { MergeDialog } from "../forge/merge-dialog.tsx";
import { runCommand, useCommand } from "../state/commands.ts";
import type { MenuAction } from "../ui/action-menu.tsx";
import { onceRead, usePerform, useRunActions, WAYS } from "./actions.ts";
import { ChecksDialog, DespiteChecksDialog } from "./checks-dialogs.tsx";
import { PrefixDialog } from "./prefix-dialog.tsx";
import { PullRequestDialog } from "./pull-request-dialog.tsx";
import { RewindDialog } from "./rewind-dialog.tsx";
import { ControlsDialog } from "./run-controls.tsx";

const DIALOGS: Partial<Record<ActionId, ComponentType<{ run: Run; onClose: () => void }>>> = {
  pull_request: PullRequestDialog,
  merge_pull_request: MergeDialog,
  edit_checks: ChecksDialog,
  despite_checks: DespiteChecksDialog,
  rewind: RewindDialog,
  budget: BudgetDialog,
  controls: ControlsDialog,
  allow_similar: PrefixDialog,
};

/** For "More actions", with the one that can't be taken lightly last. */
export function menuActionsOf(actions: RunAction[]): MenuAction[] {
  const ordered = actions.toSorted((first, second) => Number(first.id === "discard") - Number(second.id === "discard"));
  return ordered.flatMap((action) => {
    const { id } = action;
    const { icon, isInMenu } = WAYS[id];
    // A card has the button for resuming wherever that is a way on.
    const isListed = isInMenu ?? (id === "resume" && !action.isWayOn);
    return isListed && icon ? { id, label: commandLabel(action), icon, run: () => runCommand(id) } : [];
  });
}

/** An ellipsis says that more is asked first. */
function commandLabel({ id, label, confirmation }: RunAction): string {
  return DIALOGS[id] || confirmation?.askedFor === "all" ? `${label}…` : label;
}

/** Offers a run's actions to the palette, the keys and the menus. A dialog closes when its action is withdrawn. */
export function RunCommands({ run, except }: { run: Run; except?: ActionId }): ReactNode {
  return useRunActions(run)
    .filter(({ id }) => id !== except && (DIALOGS[id] ?? WAYS[id].perform))
    .map((action) => <Offer key={`${action.id} ${action.approval}`} run={run} action={action} />);
}

function Offer({ run, action }: { run: Run; action: RunAction }): ReactNode {
  const [isOpen, setOpen] = useState(false);
  const perform = usePerform(run, action);
  const pushAgain = useAction(() => seam.call("pr", { run: run.id }));
  const Dialog = DIALOGS[action.id];
  const begin =
    action.id === "pull_request" && isPushAgain(run) ? pushAgain.run : Dialog ? () => setOpen(true) : perform.run;
  useCommand(action.id, commandLabel(action), onceRead(action, begin));
  return isOpen && Dialog && <Dialog run={run} onClose={() => setOpen(false)} />;
}
