import { Gauge, GitPullRequest, Rewind, type LucideIcon } from "lucide-react";
import { useState, type ComponentType, type ReactNode } from "react";
import { allows } from "../../engine/contract/decide.ts";
import type { Run } from "../../engine/contract/run.ts";
import { BudgetDialog } from "../budget/run-budget.tsx";
import { runCommand, useCommand } from "../state/commands.ts";
import type { MenuAction } from "../ui/action-menu.tsx";
import { PullRequestDialog } from "./pull-request-dialog.tsx";
import { RewindDialog } from "./rewind-dialog.tsx";

interface RunDialog {
  /** The command that opens it. */
  id: string;
  label: string;
  icon: LucideIcon;
  appliesTo: (run: Run) => boolean;
  Dialog: ComponentType<{ run: Run; onClose: () => void }>;
}

const DIALOGS: RunDialog[] = [
  {
    id: "pull_request",
    label: "Open a pull request…",
    icon: GitPullRequest,
    appliesTo: ({ approvals, reason_code }) => approvals[0]?.kind === "merge" || reason_code === "pull_request_failed",
    Dialog: PullRequestDialog,
  },
  { id: "rewind", label: "Rewind…", icon: Rewind, appliesTo: (run) => allows(run, "rewind"), Dialog: RewindDialog },
  { id: "budget", label: "Budget…", icon: Gauge, appliesTo: ({ status }) => status !== "done", Dialog: BudgetDialog },
];

export function dialogActions(run: Run): MenuAction[] {
  const offered = DIALOGS.filter(({ appliesTo }) => appliesTo(run));
  return offered.map(({ id, label, icon }) => ({ id, label, icon, run: () => runCommand(id) }));
}

/** Offers a command for each dialog that applies to the run. One that stops applying closes. */
export function RunDialogs({ run }: { run: Run }): ReactNode {
  return DIALOGS.map((dialog) => dialog.appliesTo(run) && <Offer key={dialog.id} run={run} dialog={dialog} />);
}

function Offer({ run, dialog: { id, label, Dialog } }: { run: Run; dialog: RunDialog }): ReactNode {
  const [isOpen, setOpen] = useState(false);
  useCommand(id, label, () => setOpen(true));
  return isOpen && <Dialog run={run} onClose={() => setOpen(false)} />;
}
