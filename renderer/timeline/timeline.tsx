import { ArrowDown } from "lucide-react";
import { useMemo, useRef, type ReactNode } from "react";
import { agentAtWork } from "../../engine/contract/agents.ts";
import type { Run } from "../../engine/contract/run.ts";
import { describeActivity } from "../../engine/contract/status.ts";
import type { Row } from "../../engine/contract/timeline/rows.ts";
import { FileViewer } from "../code/file-viewer.tsx";
import { useAgentName } from "../connection/queries.ts";
import { Button } from "../ui/button.tsx";
import { useToggles } from "../ui/disclosure.tsx";
import { ErrorBoundary } from "../ui/error-boundary.tsx";
import { Failure, Loading, Spinner } from "../ui/states.tsx";
import { VirtualList } from "../ui/virtual-list.tsx";
import { withoutLastReply } from "./last-reply.ts";
import { nest } from "./nesting.ts";
import { RowView } from "./row-view.tsx";
import { useFollowEnd } from "./use-follow-end.ts";
import { useRows } from "./use-rows.ts";

const ACTIVITY = { key: "activity", type: "activity" } as const;

/** @param isReplyBeside Whether the agent's last reply is shown beside it, as a spec or a plan is at its gate. */
export function Timeline({ run, isReplyBeside = false }: { run: Run; isReplyBeside?: boolean }): ReactNode {
  const { rows: all, error, retry } = useRows(run);
  const rows = useMemo(() => (all && isReplyBeside ? withoutLastReply(all) : all), [all, isReplyBeside]);
  if (error) return <Failure what="the timeline" message={error} retry={retry} />;
  return rows ? (
    <FileViewer run={run}>
      <Rows run={run} rows={rows} />
    </FileViewer>
  ) : (
    <Loading what="the timeline" />
  );
}

function Rows({ run, rows }: { run: Run; rows: Row[] }): ReactNode {
  const scroller = useRef<HTMLElement>(null);
  const [isFollowing, follow] = useFollowEnd(scroller);
  const [opened, toggle] = useToggles();
  const isBusy = run.status === "running" || run.status === "queued";
  const nested = useMemo(() => nest(rows, ({ key }) => opened.has(`${key}`)), [rows, opened]);
  const shown = useMemo(() => (isBusy ? [...nested, ACTIVITY] : nested), [nested, isBusy]);

  function onToggle(key: string): void {
    // What the user opens must not scroll away from them.
    if (!opened.has(key)) follow(false);
    toggle(key);
  }

  return (
    <div className="timeline pane">
      <VirtualList label="Timeline" rows={shown} estimate={estimate} padding={12} scroller={scroller}>
        {(row) =>
          row.type === "activity" ? (
            <Activity run={run} />
          ) : (
            <ErrorBoundary what="this entry">
              <RowView run={run} row={row} open={opened.has(`${row.key}`)} onToggle={() => onToggle(`${row.key}`)} />
            </ErrorBoundary>
          )
        }
      </VirtualList>
      {!isFollowing && (
        <Button icon={ArrowDown} onClick={() => follow(true)}>
          Jump to latest
        </Button>
      )}
    </div>
  );
}

function estimate(row: Row | typeof ACTIVITY): number {
  return row.type === "text" || row.type === "message" ? 38 + Math.floor(row.text.length / 90) * 22 : 26;
}

function Activity({ run }: { run: Run }): ReactNode {
  const agent = useAgentName(agentAtWork(run));
  return (
    <div className="entry activity row dim">
      <Spinner />
      {describeActivity(run, agent)}…
    </div>
  );
}
