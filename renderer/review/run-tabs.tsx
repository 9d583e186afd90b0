import { Tabs } from "@base-ui/react/tabs";
import { useState, type ReactNode } from "react";
import { canBeTried } from "../../engine/contract/actions.ts";
import { discussion } from "../../engine/contract/parts/discussion.ts";
import { isQuestion, type Run } from "../../engine/contract/run.ts";
import { isUp } from "../../engine/contract/services.ts";
import { isSplit } from "../../engine/contract/stages/subtasks.ts";
import { DocumentKind } from "../../engine/contract/values.ts";
import { PHASE_NAMES } from "../../engine/contract/wording.ts";
import { DevMark } from "../preview/dev-server.tsx";
import { Shells } from "../shells/shell-places.tsx";
import { useCommand } from "../state/commands.ts";
import { ErrorBoundary } from "../ui/error-boundary.tsx";
import { ResultMark } from "../ui/marks.tsx";
import { onDemand } from "../ui/on-demand.tsx";
import { ChangesTab } from "./changes-tab.tsx";
import { ChecksTab } from "./checks-tab.tsx";
import { DocumentTab } from "./document-tab.tsx";
import { TraceTab } from "./trace-tab.tsx";

const FilesTab = onDemand(async () => (await import("../files/files-tab.tsx")).FilesTab);
const PreviewTab = onDemand(async () => (await import("../preview/preview-tab.tsx")).PreviewTab);
const PullRequestTab = onDemand(async () => (await import("../forge/pull-request-tab.tsx")).PullRequestTab);
const SubtasksTab = onDemand(async () => (await import("../subtasks/subtasks-tab.tsx")).SubtasksTab);

interface Tab {
  name: string;
  badge?: ReactNode;
  content: ReactNode;
  /** For a page that would lose its state. */
  staysMounted?: boolean;
}

/** A run's review. In a narrow window the timeline joins it, as the first tab. */
export function RunTabs({ run, timeline }: { run: Run; timeline?: ReactNode }): ReactNode {
  // Until the user chooses, the tab is the one that the run's next question is about.
  const [chosen, setChosen] = useState<string>();
  const asked = DocumentKind.options.find((kind) => kind === run.approvals[0]?.kind);
  const askedTab = asked && PHASE_NAMES[asked];
  // To read or edit what is asked about is no wish to stay there afterwards.
  const setCurrent = (name: string): void => setChosen(name === askedTab ? undefined : name);
  const [hasPreviewed, setPreviewed] = useState(false);
  const hasFailure = run.checks.some(({ passed }) => passed === false);
  const changes = {
    name: "Changes",
    badge: run.changes.files > 0 && <span className="badge">{run.changes.files}</span>,
    content: <ChangesTab run={run} />,
  };
  const preview = {
    name: "Preview",
    badge: isUp(run.dev) && <DevMark dev={run.dev} />,
    content: <PreviewTab run={run} />,
    staysMounted: hasPreviewed,
  };
  const comments = discussion.stateOf(run).comments.length;
  const request = {
    name: "Pull request",
    badge: comments > 0 && <span className="badge">{comments}</span>,
    content: <PullRequestTab run={run} />,
  };
  const subtasks = {
    name: "Subtasks",
    badge: <span className="badge">{run.subtasks.length}</span>,
    content: <SubtasksTab run={run} />,
  };
  const tabs: Tab[] = [
    ...(run.subtasks.length > 0 ? [subtasks] : []),
    ...(timeline ? [{ name: "Timeline", content: timeline }] : []),
    // A question changes nothing, but one about a pull request has that to show.
    ...(isQuestion(run) && !run.settings.pr ? [] : [changes]),
    ...(isQuestion(run)
      ? []
      : [
          { name: "Files", content: <FilesTab run={run} /> },
          ...(canBeTried(run) ? [preview] : []),
          { name: "Checks", badge: hasFailure && <ResultMark passed={false} />, content: <ChecksTab run={run} /> },
        ]),
    ...(run.pull_request ? [request] : []),
    ...DocumentKind.options.flatMap((kind) => {
      const document = run.documents[kind];
      return document
        ? { name: PHASE_NAMES[kind], content: <DocumentTab run={run} kind={kind} document={document} /> }
        : [];
    }),
    ...(timeline && canBeTried(run) ? [{ name: "Shell", content: <Shells run={run} /> }] : []),
    { name: "Trace", content: <TraceTab run={run} /> },
  ];
  const usual = isSplit(run) && run.subtasks.length > 0 ? "Subtasks" : timeline ? "Timeline" : "Changes";
  // A tab can go while it is shown, as the preview does when its run is merged.
  const current = tabs.find(({ name }) => name === chosen)?.name ?? askedTab ?? usual;
  if (current === "Preview" && !hasPreviewed) setPreviewed(true);
  return (
    <Tabs.Root className="pane" value={current} onValueChange={setCurrent}>
      <Tabs.List className="tabs tab-bar" activateOnFocus>
        {tabs.map(({ name, badge }) => (
          <TabButton key={name} name={name} badge={badge} show={() => setCurrent(name)} />
        ))}
      </Tabs.List>
      {tabs.map(({ name, content, staysMounted }) => (
        <Tabs.Panel key={name} value={name} className="pane" tabIndex={-1} keepMounted={staysMounted}>
          <ErrorBoundary what="this tab">{content}</ErrorBoundary>
        </Tabs.Panel>
      ))}
    </Tabs.Root>
  );
}

function TabButton({ name, badge, show }: { name: string; badge: ReactNode; show: () => void }): ReactNode {
  useCommand(`tab:${name.toLowerCase()}`, `Show ${name.toLowerCase()}`, show);
  return (
    <Tabs.Tab value={name}>
      {name}
      {badge}
    </Tabs.Tab>
  );
}
