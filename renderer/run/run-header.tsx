import {
  Check,
  Circle,
  CircleStop,
  Copy,
  Cpu,
  Ellipsis,
  Gauge,
  SquareArrowOutUpRight,
  SquareTerminal,
  TriangleAlert,
} from "lucide-react";
import type { ReactNode } from "react";
import { whyRunnerBarsLaunch } from "../../engine/contract/actions.ts";
import { describeBudget, spentBy } from "../../engine/contract/budget.ts";
import { drawnPhases } from "../../engine/contract/later.ts";
import { isWorking, type Run } from "../../engine/contract/run.ts";
import { describeWorktreeCopy } from "../../engine/contract/runner-wording.ts";
import { whyUntrusted } from "../../engine/contract/stages/source.ts";
import { waitsFor } from "../../engine/contract/stages/stack.ts";
import { isSplit } from "../../engine/contract/stages/subtasks.ts";
import { describeStatus, phaseNameIn } from "../../engine/contract/status.ts";
import type { Phase } from "../../engine/contract/values.ts";
import { formatUsage, revealHidden } from "../../engine/contract/wording.ts";
import { CompareLink } from "../compare/race-parts.tsx";
import { isDesktop, shell } from "../connection/bridge.ts";
import { useAction, useOperation } from "../connection/queries.ts";
import { ForgeSign } from "../forge/signs.tsx";
import { RunnerSign } from "../runners/runner-sign.tsx";
import { runCommand, useCommand } from "../state/commands.ts";
import { hrefOf } from "../state/route.ts";
import { useFeed } from "../state/runs.ts";
import { useParent, useSubtasks } from "../subtasks/use-subtasks.ts";
import { ActionMenu, type MenuAction } from "../ui/action-menu.tsx";
import { Button, IconButton } from "../ui/button.tsx";
import { copyText } from "../ui/copy.tsx";
import { StatusMark } from "../ui/marks.tsx";
import { Elapsed } from "../ui/time.tsx";
import { showDone, showError } from "../ui/toasts.tsx";
import { ActionButton } from "./action-button.tsx";
import { useRunActions } from "./actions.ts";
import { Relatives } from "./carry-on.tsx";
import { menuActionsOf } from "./run-commands.tsx";
import { Gauges } from "./run-controls.tsx";

const REMARK_MS = 6000;

export function RunHeader({ run }: { run: Run }): ReactNode {
  const { id, branch } = run;
  const worktree = whyUntrusted(run) ? null : run.worktree;
  const title = revealHidden(run.title);
  const offered = useRunActions(run);
  const launch = offered.find((action) => action.id === "launch")?.label;
  const controls = offered.find((action) => action.id === "controls")?.label;
  const whyNoLaunch = whyRunnerBarsLaunch(run, { agents: useOperation("agents", {}, { version: "kept" }).data ?? [] });
  const copyRemark = describeWorktreeCopy(run);
  const openEditor = useAction(async () => {
    await shell.call("openInEditor", { run: id });
    if (copyRemark) showDone(copyRemark, REMARK_MS);
  });
  const isOpen = run.status !== "done";
  const parent = useParent(run);
  const below = useFeed((feed) => feed.runs.get(waitsFor(run) ?? ""));
  const subtasks = useSubtasks(run);
  const spent = spentBy(run, subtasks);
  const budget = describeBudget(run, subtasks).join(" · ");
  useCommand("editor", "Open the worktree in the editor", isDesktop && worktree !== null && openEditor.run);

  const actions: (MenuAction | false)[] = [
    { id: "copy_id", label: "Copy run id", icon: Copy, run: () => copyText(id) },
    isOpen &&
      branch !== null && { id: "copy_branch", label: "Copy branch name", icon: Copy, run: () => copyText(branch) },
    worktree !== null && { id: "copy_path", label: "Copy worktree path", icon: Copy, run: () => copyText(worktree) },
    // They are otherwise under the follow-up, which a split run doesn't have.
    isSplit(run) &&
      controls !== undefined && { id: "controls", label: `${controls}…`, icon: Cpu, run: () => runCommand("controls") },
    ...menuActionsOf(offered),
  ];

  return (
    <header className="run-header">
      {parent && (
        <a className="parent-link clip" href={hrefOf({ screen: "run", run: parent.id })}>
          Part of {parent.id}: {revealHidden(parent.title)}
        </a>
      )}
      {below && (
        <a className="parent-link clip" href={hrefOf({ screen: "run", run: below.id })}>
          On top of {below.id}: {revealHidden(below.title)}
        </a>
      )}
      <div className="row">
        <h1 className="grow clip" title={title}>
          {title}
        </h1>
        <ForgeSign run={run} />
        <RunnerSign run={run} />
        <CompareLink run={run} />
        {(isWorking(run) || isSplit(run)) && <ActionButton run={run} action="cancel" icon={CircleStop} />}
        <ActionButton run={run} action="launch" icon={SquareTerminal} aria-label={launch} title={launch}>
          {() => <span className="wide-only">Terminal</span>}
        </ActionButton>
        {whyNoLaunch && (
          <Button
            icon={SquareTerminal}
            aria-label="Launch agent in terminal"
            aria-disabled
            title={whyNoLaunch}
            onClick={() => showError(new Error(whyNoLaunch))}
          >
            <span className="wide-only">Terminal</span>
          </Button>
        )}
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
        <div className="facts row wrap">
          <Relatives run={run} />
          <Gauges run={run} />
          <small className={subtasks.length > 0 ? "dim" : "dim fixed"}>
            {id} · <Elapsed run={{ ...run, ...spent }} />
            {formatUsage(spent.usage).map((part) => ` · ${part}`)}
            {subtasks.length > 0 && " with all subtasks"}
          </small>
        </div>
      </div>
      {isOpen && budget && (
        <Button
          look="quiet"
          className="budget-line"
          icon={Gauge}
          title="Change the budget"
          disabled={!offered.some((action) => action.id === "budget")}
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
  // A split run builds only to mend the whole.
  const isSkipped = (phase: Phase): boolean =>
    phase === "checks" ? run.settings.checks.length === 0 : phase === "build" && run.settings.workflow === "split";
  const phases = drawnPhases(run).filter((phase) => !isSkipped(phase) || run.phase === phase);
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
          {phaseNameIn(run, phase)}
        </li>
      ))}
    </ol>
  );
}
