import { PanelLeft } from "lucide-react";
import { useEffect, useState, type ReactNode } from "react";
import { groupOf } from "../../engine/contract/groups.ts";
import { shell } from "../connection/bridge.ts";
import { refreshProject, useAction } from "../connection/queries.ts";
import { Sidebar } from "../sidebar/sidebar.tsx";
import { useCommand } from "../state/commands.ts";
import { hrefOf, navigate, onNavigation, useRoute, type Route } from "../state/route.ts";
import { followFeed, useFeed } from "../state/runs.ts";
import { useWindowState } from "../state/window.ts";
import { NewTaskScreen } from "../task/task-screens.tsx";
import { Button } from "../ui/button.tsx";
import { ErrorBoundary } from "../ui/error-boundary.tsx";
import { onDemand } from "../ui/on-demand.tsx";
import { Notice } from "../ui/states.tsx";
import { showError } from "../ui/toasts.tsx";
import { Palette } from "./palette.tsx";

const AgentsScreen = onDemand(async () => (await import("../agents/agents-screen.tsx")).AgentsScreen);
const CompareScreen = onDemand(async () => (await import("../compare/compare-screen.tsx")).CompareScreen);
const HistoryScreen = onDemand(async () => (await import("../history/history-screen.tsx")).HistoryScreen);
const InboxScreen = onDemand(async () => (await import("../inbox/inbox-screen.tsx")).InboxScreen);
const RunScreen = onDemand(async () => (await import("../run/run-screen.tsx")).RunScreen);
const ScheduleScreen = onDemand(async () => (await import("../schedules/schedule-screen.tsx")).ScheduleScreen);
const SettingsScreen = onDemand(async () => (await import("../settings/settings-screen.tsx")).SettingsScreen);
const Shells = onDemand(async () => (await import("../shells/shell-places.tsx")).Shells);

const AFTER_FIRST_PAINT_MS = 200;

export function ProjectWindow(): ReactNode {
  const route = useRoute();
  const shownRun = route.screen === "run" ? route.run : null;
  const needy = useFeed(({ runs }) => [...runs.values()].filter((run) => groupOf(run) === "Needs you").length);
  const isLoaded = useFeed(({ loaded }) => loaded);
  const [isDrawerOpen, setDrawerOpen] = useState(false);

  useEffect(() => onNavigation(() => setDrawerOpen(false)), []);
  useEffect(() => {
    // A run is nearly always opened next, and that click must not wait. If the loading fails, opening it says so.
    const timer = isLoaded ? setTimeout(() => void RunScreen.load().catch(() => {}), AFTER_FIRST_PAINT_MS) : undefined;
    return () => clearTimeout(timer);
  }, [isLoaded]);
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
