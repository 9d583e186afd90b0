import { useQuery } from "@tanstack/react-query";
import { Folder, FolderOpen, FolderX, Play, X } from "lucide-react";
import type { ReactNode } from "react";
import type { RecentProject } from "../../engine/contract/desktop.ts";
import logo from "../../resources/icons/icon.svg";
import { shell } from "../connection/bridge.ts";
import { useAction } from "../connection/queries.ts";
import { shortPath } from "../state/window.ts";
import { Button, IconButton } from "../ui/button.tsx";
import { Loaded } from "../ui/states.tsx";

const STEPS = [
  ["Describe a task", "Your coding agent takes it on, in a git worktree of its own."],
  ["Let it work", "Vibe runs your checks, and asks you when it must."],
  ["Review and merge", "What lands is exactly what you approved."],
];

export function Welcome(): ReactNode {
  const recent = useQuery({ queryKey: ["recentProjects"], queryFn: () => shell.call("recentProjects", {}) });
  const openFolder = useAction(() => shell.call("openFolder", {}));
  const openSample = useAction(() => shell.call("openSample", {}));
  return (
    <main className="welcome">
      <div className="stack">
        <img src={logo} alt="" />
        <h1>Vibe</h1>
        <p className="dim">Give tasks to your coding agents, and land only the work that you have checked.</p>
        <div className="row wrap">
          <Button look="primary" icon={FolderOpen} onClick={() => openFolder.run()}>
            Open folder
          </Button>
          <Button icon={Play} busy={openSample.pending} onClick={() => openSample.run()}>
            Try the sample project
          </Button>
        </div>
        <small className="dim">The sample needs no account: its agent is scripted.</small>
      </div>
      <div className="stack">
        <Loaded query={recent} what="recent projects">
          {(projects) => (projects.length > 0 ? <Recent projects={projects} onChange={recent.refetch} /> : <Steps />)}
        </Loaded>
      </div>
    </main>
  );
}

function Steps(): ReactNode {
  return (
    <ol className="how stack" aria-label="How it works">
      {STEPS.map(([title, detail]) => (
        <li key={title}>
          <strong>{title}</strong>
          <p className="dim">{detail}</p>
        </li>
      ))}
    </ol>
  );
}

function Recent({ projects, onChange }: { projects: RecentProject[]; onChange: () => Promise<unknown> }): ReactNode {
  const open = useAction((root: string) => shell.call("openRecent", { root }));
  const forget = useAction((root: string) => shell.call("forgetRecent", { root }).then(() => onChange()));
  return (
    <>
      <h2 className="dim">Recent projects</h2>
      <ul className="recent">
        {projects.map(({ root, name, missing }) => (
          <li key={root} className="row">
            <button type="button" className="row grow" title={root} disabled={missing} onClick={() => open.run(root)}>
              {missing ? <FolderX className="dim" /> : <Folder className="dim" />}
              <span className="grow">
                <strong className="clip">{name}</strong>
                <small className="dim clip">
                  {missing && "Not found: "}
                  {shortPath(root)}
                </small>
              </span>
            </button>
            <IconButton icon={X} label={`Remove ${name} from this list`} onClick={() => forget.run(root)} />
          </li>
        ))}
      </ul>
    </>
  );
}
