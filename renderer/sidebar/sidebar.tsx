import { useQuery } from "@tanstack/react-query";
import {
  Bot,
  ChartColumn,
  ChevronDown,
  Command,
  Folder,
  FolderOpen,
  GitBranch,
  Inbox,
  Plus,
  Search,
  Settings,
  SquareTerminal,
} from "lucide-react";
import { useRef, useState, type KeyboardEvent, type MouseEvent, type ReactNode } from "react";
import { flushSync } from "react-dom";
import { groupRuns } from "../../engine/contract/groups.ts";
import { isDesktop, shell } from "../connection/bridge.ts";
import { useAction, useOperation } from "../connection/queries.ts";
import { runCommand, useCommand } from "../state/commands.ts";
import { hrefOf, navigate, type PlainScreen, type Route } from "../state/route.ts";
import { useFeed } from "../state/runs.ts";
import { useSavedUnder } from "../state/saved.ts";
import { useWindowState } from "../state/window.ts";
import { ActionMenu } from "../ui/action-menu.tsx";
import { Button } from "../ui/button.tsx";
import { Keys } from "../ui/keys.tsx";
import { UnsavedMark } from "../ui/marks.tsx";
import { Notice } from "../ui/states.tsx";
import { ResumeAll } from "./resume-all.tsx";
import { RunList } from "./run-list.tsx";
import { useFoundRuns } from "./use-found-runs.ts";

interface SidebarProps {
  route: Route;
  /** At phone width, the sidebar takes the screen's place while it is open. */
  onOpenChange: (isOpen: boolean) => void;
}

export function Sidebar({ route, onOpenChange }: SidebarProps): ReactNode {
  const [query, setQuery] = useState("");
  const searchField = useRef<HTMLInputElement>(null);
  const warnings = useFeed((feed) => feed.warnings);
  const found = useFoundRuns(query);
  const hasUnsavedSettings = Object.keys(useSavedUnder("settings/")).length > 0;
  useCommand("search", "Search runs", () => {
    flushSync(() => onOpenChange(true));
    searchField.current?.select();
  });

  function onSearchKey(event: KeyboardEvent): void {
    // With a modifier, Enter is an answer to the run on the screen.
    if (event.nativeEvent.isComposing || event.ctrlKey || event.metaKey) return;
    if (event.key === "Escape") setQuery("");
    if (event.key !== "Enter" || query.trim() === "") return;
    const [first] = groupRuns(found, () => true).flatMap(({ runs }) => runs);
    const run = found.find(({ id }) => id === query.trim().toLowerCase()) ?? first;
    if (!run) return;
    navigate({ screen: "run", run: run.id });
    onOpenChange(false);
  }

  /** A link to the screen that is already shown causes no navigation. */
  function closeOnLink({ target }: MouseEvent): void {
    if (target instanceof Element && target.closest("a")) onOpenChange(false);
  }
  const linkTo = (screen: PlainScreen): object => ({
    href: hrefOf({ screen }),
    "aria-current": route.screen === screen ? "page" : undefined,
  });

  return (
    <nav className="sidebar pane" aria-label="Project" onClickCapture={closeOnLink}>
      <ProjectHeading />
      <a className="button" {...linkTo("new")}>
        <Plus />
        <span className="grow">New task</span>
        <Keys command="new_task" />
      </a>
      <label className="search row dim">
        <Search />
        <input
          ref={searchField}
          className="grow"
          type="search"
          aria-label="Search runs"
          placeholder="Search"
          value={query}
          onChange={(event) => setQuery(event.target.value)}
          onKeyDown={onSearchKey}
        />
      </label>
      <ResumeAll />
      <RunList found={found} query={query} current={route.screen === "run" ? route.run : null} />
      {warnings.length > 0 && <Notice>{warnings.join("\n")}</Notice>}
      <div className="places">
        <a className="button quiet" {...linkTo("inbox")}>
          <Inbox />
          Inbox
        </a>
        <a className="button quiet" {...linkTo("history")}>
          <ChartColumn />
          History
        </a>
        <a className="button quiet" {...linkTo("shell")}>
          <SquareTerminal />
          Shell
        </a>
        <a className="button quiet" {...linkTo("agents")}>
          <Bot />
          Agents
        </a>
        <a className="button quiet" {...linkTo("settings")}>
          <Settings />
          Settings
          {hasUnsavedSettings && <UnsavedMark />}
        </a>
        <Button
          look="quiet"
          icon={Command}
          command="palette"
          title="Command palette"
          onClick={() => runCommand("palette")}
        >
          <span className="visually-hidden">Command palette</span>
        </Button>
      </div>
    </nav>
  );
}

function ProjectHeading(): ReactNode {
  const root = useWindowState((state) => state.root) ?? "";
  const { data: project } = useOperation("project", {});
  const name = <strong className="clip">{project?.name ?? root.split(/[\\/]/).at(-1)}</strong>;
  return (
    <div className="project row">
      {isDesktop ? (
        <ProjectMenu root={root}>{name}</ProjectMenu>
      ) : (
        <span className="project-name row" title={root}>
          {name}
        </span>
      )}
      {project?.branch && (
        <span className="branch row dim" title={project.branch}>
          <GitBranch />
          <code className="clip">{project.branch}</code>
        </span>
      )}
    </div>
  );
}

function ProjectMenu({ root, children }: { root: string; children: ReactNode }): ReactNode {
  const recent = useQuery({ queryKey: ["recentProjects"], queryFn: () => shell.call("recentProjects", {}) });
  const openRecent = useAction((other: string) => shell.call("openRecent", { root: other }));
  const openFolder = useAction(() => shell.call("openFolder", {}));
  useCommand("open_folder", "Open folder", openFolder.run);

  const others = recent.data?.filter((other) => other.root !== root && !other.missing) ?? [];
  const actions = [
    ...others.map((other) => ({
      id: other.root,
      label: other.name,
      icon: Folder,
      run: () => openRecent.run(other.root),
    })),
    { id: "open_folder", label: "Open folder…", icon: FolderOpen, run: openFolder.run },
  ];
  const trigger = (
    <button type="button" className="project-name row" title={root} onPointerEnter={() => void recent.refetch()}>
      {children}
      <ChevronDown className="dim" />
    </button>
  );
  return <ActionMenu trigger={trigger} actions={actions} />;
}
