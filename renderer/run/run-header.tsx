import {
  Check,
  Circle,
  CircleStop,
  Copy,
  Ellipsis,
  Gauge,
  SquareArrowOutUpRight,
  Trash2,
  TriangleAlert,
} from "lucide-react";
import type { ReactNode } from "react";
import { describeBudget } from "../../engine/contract/budget.ts";
import { drawnPhases, whyOnlyShown } from "../../engine/contract/later.ts";
import { isActive, isWorking, type Run } from "../../engine/contract/run.ts";
import { pullRequestOrderOf } from "../../engine/contract/stages/pull-request.ts";
import { describeStatus } from "../../engine/contract/status.ts";
import { formatUsage, phaseName } from "../../engine/contract/wording.ts";
import { CompareLink } from "../compare/race-parts.tsx";
import { isDesktop, shell } from "../connection/bridge.ts";
import { useAction } from "../connection/queries.ts";
import { runCommand, useCommand } from "../state/commands.ts";
import { ActionMenu, type MenuAction } from "../ui/action-menu.tsx";
import { Button, IconButton } from "../ui/button.tsx";
import { copyText } from "../ui/copy.tsx";
import { StatusMark } from "../ui/marks.tsx";
import { Elapsed } from "../ui/time.tsx";
import { useCancel, useDiscard } from "./actions.ts";
import { LaunchButton } from "./launch-button.tsx";
import { dialogActions } from "./run-dialogs.tsx";

export function RunHeader({ run }: { run: Run }): ReactNode {
  const { id, branch, worktree } = run;
  const cancel = useCancel(run);
  const discard = useDiscard(run);
  const openEditor = useAction(() => shell.call("openInEditor", { run: id }));
  const isOpen = run.status !== "done";
  const canChange = isOpen && !whyOnlyShown(run);
  const canCancel = canChange && isActive(run);
  const budget = describeBudget(run).join(" · ");
  useCommand("cancel", `Cancel run ${id}`, canCancel && cancel.run);
  useCommand("discard", `Discard run ${id}`, canChange && discard.run);
  useCommand("editor", "Open the worktree in the editor", isDesktop && worktree !== null && openEditor.run);

  const actions: (MenuAction | false)[] = [
    { id: "copy_id", label: "Copy run id", icon: Copy, run: () => copyText(id) },
    isOpen &&
      branch !== null && { id: "copy_branch", label: "Copy branch name", icon: Copy, run: () => copyText(branch) },
    worktree !== null && { id: "copy_path", label: "Copy worktree path", icon: Copy, run: () => copyText(worktree) },
    ...(canChange ? dialogActions(run) : []),
    canCancel && { id: "cancel", label: "Cancel run", icon: CircleStop, run: cancel.run },
    canChange && { id: "discard", label: "Discard…", icon: Trash2, run: discard.run },
  ];

  return (
    <header className="run-header">
      <div className="row">
        <h1 className="grow clip" title={run.title}>
          {run.title}
        </h1>
        <CompareLink run={run} />
        {canCancel && isWorking(run) && (
          <Button
            icon={CircleStop}
            busy={cancel.pending}
            title="Stop the run. Its work is kept, and you can resume it."
            onClick={() => cancel.run()}
          >
            Cancel
          </Button>
        )}
        {canChange && <LaunchButton run={run} />}
        {isDesktop && worktree && (
          <IconButton
            look="plain"
            icon={SquareArrowOutUpRight}
            label="Open in editor"
            busy={openEditor.pending}
            onClick={() => openEditor.run()}
          />
        )}
        <ActionMenu
          trigger={<IconButton look="plain" icon={Ellipsis} label="More actions" />}
          actions={actions.filter((action) => action !== false)}
        />
      </div>
      <div className="row wrap">
        <Phases run={run} />
        <small className="dim fixed">
          {id} · <Elapsed run={run} />
          {formatUsage(run.usage).map((part) => ` · ${part}`)}
        </small>
      </div>
      {isOpen && budget && (
        <Button
          look="quiet"
          className="budget-line"
          icon={Gauge}
          title="Change the budget"
          disabled={!canChange}
          onClick={() => runCommand("budget")}
        >
          <span className="clip">Budget: {budget}</span>
        </Button>
      )}
      <output className="visually-hidden">{describeStatus(run)}</output>
    </header>
  );
}

function Phases({ run }: { run: Run }): ReactNode {
  const phases = drawnPhases(run).filter(
    (phase) => phase !== "checks" || run.settings.checks.length > 0 || run.phase === phase,
  );
  const current =
    run.outcome && run.outcome !== "discarded" ? phases.length : phases.findIndex((phase) => phase === run.phase);
  return (
    <ol className="phases row wrap" aria-label="Phases">
      {phases.map((phase, index) => (
        <li
          key={phase}
          className={index > current ? "row dim" : "row"}
          aria-current={index === current ? "step" : undefined}
        >
          {index < current &&
            (phase === "review" && run.review?.approved === false ? (
              <TriangleAlert className="wait" aria-label="Changes requested" />
            ) : (
              <Check className="ok" />
            ))}
          {index === current && <StatusMark run={run} />}
          {index > current && <Circle className="ahead" />}
          {phase === "merge" && pullRequestOrderOf(run) ? "Pull request" : phaseName(phase)}
        </li>
      ))}
    </ol>
  );
}
