import { PanelLeft } from "lucide-react";
import { useEffect, useState, type ReactNode } from "react";
import { groupOf } from "../../engine/contract/groups.ts";
import { AgentsScreen } from "../agents/agents-screen.tsx";
import { CompareScreen } from "../compare/compare-screen.tsx";
import { shell } from "../connection/bridge.ts";
import { refreshProject, useAction } from "../connection/queries.ts";
import { HistoryScreen } from "../history/history-screen.tsx";
import { InboxScreen } from "../inbox/inbox-screen.tsx";
import { RunScreen } from "../run/run-screen.tsx";
import { ScheduleScreen } from "../schedules/schedule-screen.tsx";
import { SettingsScreen } from "../settings/settings-screen.tsx";
import { Shells } from "../shells/shell-places.tsx";
import { Sidebar } from "../sidebar/sidebar.tsx";
import { useCommand } from "../state/commands.ts";
import { hrefOf, navigate, onNavigation, useRoute, type Route } from "../state/route.ts";
import { followFeed, useFeed } from "../state/runs.ts";
import { useWindowState } from "../state/window.ts";
import { NewTaskScreen } from "../task/task-screens.tsx";
import { Button } from "../ui/button.tsx";
import { ErrorBoundary } from "../ui/error-boundary.tsx";
import { Notice } from "../ui/states.tsx";
import { showError } from "../ui/toasts.tsx";
import { Palette } from "./palette.tsx";
import "./app.css";

export function ProjectWindow(): ReactNode {
  const route = useRoute();
  const shownRun = route.screen === "run" ? route.run : null;
  const needy = useFeed(({ runs }) => [...runs.values()].filter((run) => groupOf(run) === "Needs you").length);
  const [isDrawerOpen, setDrawerOpen] = useState(false);

  useEffect(() => onNavigation(() => setDrawerOpen(false)), []);
  useEffect(() => void shell.call("viewing", { run: shownRun }).catch(showError), [shownRun]);
  useCommand("new_task", "New task", () => navigate({ screen: "new" }));
  useCommand("settings", "Settings", () => navigate({ screen: "settings" }));
  useCommand("profiles", "Profiles", () => navigate({ screen: "settings" }, "profiles"));
  useCommand("agents", "Agents", () => navigate({ screen: "agents" }));
  useCommand("inbox", "Inbox", () => navigate({ screen: "inbox" }));
  useCommand("history", "History", () => navigate({ screen: "history" }));
  useCommand("project_shell", "Shell in the project", () => navigate({ screen: "shell" }));
  useCommand("why", "Why is this line here?", () => navigate({ screen: "history" }, "why"));

  return (
    <div className="project-window" data-drawer-open={isDrawerOpen}>
      <Button
        look="quiet"
        className="drawer-button"
        icon={PanelLeft}
        aria-expanded={isDrawerOpen}
        onClick={() => setDrawerOpen(!isDrawerOpen)}
      >
        Runs
        {needy > 0 && <span className="badge wait">{needy === 1 ? "1 needs you" : `${needy} need you`}</span>}
      </Button>
      <Sidebar route={route} onOpenChange={setDrawerOpen} />
      <main className="pane">
        <Problems />
        <ErrorBoundary key={hrefOf(route)} what="this screen">
          <Screen route={route} />
        </ErrorBoundary>
      </main>
      <Palette />
    </div>
  );
}

function Screen({ route }: { route: Route }): ReactNode {
  switch (route.screen) {
    case "new":
      return <NewTaskScreen />;
    case "settings":
      return <SettingsScreen />;
    case "compare":
      return <CompareScreen task={route.task} />;
    case "agents":
      return <AgentsScreen />;
    case "inbox":
      return <InboxScreen />;
    case "history":
      return <HistoryScreen />;
    case "shell":
      return <Shells />;
    case "schedule":
      return <ScheduleScreen id={route.id} />;
    case "run":
      return <RunScreen id={route.run} />;
  }
}

/** What is wrong with the window as a whole, whichever screen it shows. */
function Problems(): ReactNode {
  const feedError = useFeed(({ error }) => error);
  const pathProblem = useWindowState((state) => state.path_problem);
  const retryPath = useAction(async () => {
    useWindowState.setState(await shell.call("retryPath", {}));
    await refreshProject();
  });
  return (
    <div className="problems">
      {feedError && (
        <Notice
          action={
            <Button look="quiet" onClick={() => void followFeed()}>
              Reconnect
            </Button>
          }
        >
          {feedError}
        </Notice>
      )}
      {pathProblem && (
        <Notice
          action={
            <Button look="quiet" busy={retryPath.pending} onClick={() => retryPath.run()}>
              Retry
            </Button>
          }
        >
          {pathProblem}
        </Notice>
      )}
    </div>
  );
}
