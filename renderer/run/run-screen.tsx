import { useMediaQuery } from "@base-ui/react/unstable-use-media-query";
import { SearchX } from "lucide-react";
import type { ReactNode } from "react";
import { Group, Panel, Separator, useDefaultLayout } from "react-resizable-panels";
import { whyOnlyShown } from "../../engine/contract/later.ts";
import { isQuestion, type Run } from "../../engine/contract/run.ts";
import { isSplit } from "../../engine/contract/stages/subtasks.ts";
import { DocumentKind } from "../../engine/contract/values.ts";
import { RunTabs } from "../review/run-tabs.tsx";
import { WithShells } from "../shells/shell-places.tsx";
import { useFeed } from "../state/runs.ts";
import { DraftScreen } from "../task/task-screens.tsx";
import { Timeline } from "../timeline/timeline.tsx";
import { Empty, Loading } from "../ui/states.tsx";
import { Dock } from "./dock.tsx";
import { RunHeader } from "./run-header.tsx";

export function RunScreen({ id }: { id: string }): ReactNode {
  const run = useFeed(({ runs }) => runs.get(id));
  const isLoaded = useFeed(({ loaded }) => loaded);
  const isWide = useMediaQuery("(min-width: 1180px)", { noSsr: true });

  if (!isLoaded) return <Loading what="the run" />;
  if (!run)
    return (
      <Empty icon={SearchX} title={`This project has no run ${id}`}>
        Its files may have been removed. Choose another from the list.
      </Empty>
    );
  if (run.status === "draft" && !whyOnlyShown(run)) return <DraftScreen key={run.uuid} run={run} />;
  // A graph needs the whole width.
  const hasGraph = isSplit(run) || (run.settings.workflow === "split" && run.subtasks.length === 0);
  if (isWide && !isQuestion(run) && !hasGraph) return <SideBySide key={run.uuid} run={run} />;
  return (
    <div key={run.uuid} className="pane narrow">
      <RunHeader run={run} />
      <RunTabs key={String(isSplit(run))} run={run} timeline={<Timeline run={run} />} />
      <Dock run={run} />
    </div>
  );
}

function SideBySide({ run }: { run: Run }): ReactNode {
  const { defaultLayout, onLayoutChanged } = useDefaultLayout({ id: "run", onlySaveAfterUserInteractions: true });
  return (
    <Group className="grow" defaultLayout={defaultLayout} onLayoutChanged={onLayoutChanged}>
      <Panel id="conversation" className="pane" defaultSize="53%" minSize={420}>
        <RunHeader run={run} />
        <Timeline run={run} isReplyBeside={DocumentKind.safeParse(run.approvals[0]?.kind).success} />
        <Dock run={run} />
      </Panel>
      <Separator className="divider" aria-label="Resize the review" />
      <Panel id="review" className="pane" defaultSize="47%" minSize={360}>
        <WithShells run={run}>
          <RunTabs run={run} />
        </WithShells>
      </Panel>
    </Group>
  );
}
