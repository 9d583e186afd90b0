import { CircleHelp, List, Workflow } from "lucide-react";
import { useCallback, useState, type ReactNode } from "react";
import { groupOf } from "../../engine/contract/groups.ts";
import type { Run, Subtask } from "../../engine/contract/run.ts";
import { isSplit } from "../../engine/contract/stages/subtasks.ts";
import { describeStatus } from "../../engine/contract/status.ts";
import { listNames, revealHidden } from "../../engine/contract/wording.ts";
import { useAgentNames } from "../connection/queries.ts";
import { SinceYouLooked } from "../inbox/since-you-looked.tsx";
import { hrefOf } from "../state/route.ts";
import { Button } from "../ui/button.tsx";
import { Counts, StatusMark } from "../ui/marks.tsx";
import { Elapsed } from "../ui/time.tsx";
import { GAP_WIDTH, Graph } from "./graph.tsx";
import { HeldUp } from "./held-up.tsx";
import { layOut } from "./layout.ts";
import { useSubtasks } from "./use-subtasks.ts";

const BOX_HEIGHT = 56;
/** A graph that would need narrower boxes, or more height, is first shown as a list. */
const LEAST_BOX_WIDTH = 150;
const MOST_HEIGHT = 640;

export function SubtasksTab({ run }: { run: Run }): ReactNode {
  const runs = useSubtasks(run);
  const [width, setWidth] = useState(Infinity);
  const [wantsGraph, setWantsGraph] = useState<boolean>();
  const measure = useCallback((element: HTMLDivElement) => {
    const observer = new ResizeObserver(() => setWidth(element.clientWidth));
    observer.observe(element);
    return () => observer.disconnect();
  }, []);

  const steps = run.subtasks.map((subtask) => ({ ...subtask, id: subtask.run }));
  const layout = layOut(steps, BOX_HEIGHT);
  const fits = layout.columns.length * (LEAST_BOX_WIDTH + GAP_WIDTH) - GAP_WIDTH <= width;
  const isGraph = wantsGraph ?? (fits && layout.height <= MOST_HEIGHT);
  const box = (subtask: Subtask): ReactNode => (
    <SubtaskLink parent={run} subtask={subtask} run={runs.find(({ id }) => id === subtask.run)} />
  );
  return (
    <div className="subtasks stack">
      <HeldUp parent={run} subtasks={runs} />
      <div ref={measure} className="row">
        <p className="grow dim">{isSplit(run) && `Nothing reaches ${run.base} until ${endOf(run)}.`}</p>
        <Button look="quiet" icon={isGraph ? List : Workflow} onClick={() => setWantsGraph(!isGraph)}>
          {isGraph ? "Show as a list" : "Show as a graph"}
        </Button>
      </div>
      {isGraph ? (
        <Graph label="The order of the subtasks" layout={layout} boxHeight={BOX_HEIGHT}>
          {box}
        </Graph>
      ) : (
        <ol className="subtask-list" aria-label="Subtasks">
          {run.subtasks.map((subtask) => (
            <li key={subtask.run}>{box(subtask)}</li>
          ))}
        </ol>
      )}
      <SinceYouLooked view={run.uuid} runs={[run.id, ...steps.map(({ id }) => id)]} />
    </div>
  );
}

function endOf({ settings }: Run): string {
  return settings.gates.includes("merge") ? "you approve the whole change" : "the whole change is checked";
}

function SubtaskLink({ parent, subtask, run }: { parent: Run; subtask: Subtask; run: Run | undefined }): ReactNode {
  const agentName = useAgentNames();
  const title = revealHidden(subtask.title);
  const agent = run && run.agent !== parent.agent && run.status !== "done" && agentName(run.agent);
  const state = run?.outcome === "merged" ? `Merged into ${parent.id}` : run ? describeStatus(run) : "Can't be opened";
  const facts = revealHidden([subtask.run, agent, state].filter(Boolean).join(" · "));
  const after = subtask.after.length > 0 ? `\nWaits for ${listNames(subtask.after)}` : "";
  return (
    <a
      className={`subtask live ${run ? toneOf(run) : "idle"}`}
      href={hrefOf({ screen: "run", run: subtask.run })}
      title={`${title}\n${facts}${after}`}
    >
      <span className="row">
        {run ? <StatusMark run={run} /> : <CircleHelp />}
        <span className="clip">{title}</span>
      </span>
      <small className="row dim">
        <span className="grow clip">{facts}</span>
        {run?.outcome === "merged" && <Counts {...run.changes} />}
        {run?.status === "running" && (
          <span className="fixed">
            <Elapsed run={run} />
          </span>
        )}
      </small>
    </a>
  );
}

function toneOf(run: Run): string {
  if (run.status === "running") return "working";
  if (groupOf(run) !== "Needs you") return run.outcome === "merged" ? "" : "idle";
  return run.status === "failed" || run.status === "interrupted" ? "failing" : "asking";
}
