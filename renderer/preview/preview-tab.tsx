import { AppWindow, CircleAlert, Hourglass, MonitorOff, Play } from "lucide-react";
import { useState, type ReactNode, type SyntheticEvent } from "react";
import type { Run } from "../../engine/contract/run.ts";
import { describeDev, isUp, type DevServer } from "../../engine/contract/services.ts";
import { commandInBrief, revealHidden } from "../../engine/contract/wording.ts";
import { seam } from "../connection/bridge.ts";
import { isRemote } from "../connection/pairing.ts";
import { refreshProject, useAction, useOperation } from "../connection/queries.ts";
import { showDevOutput } from "../shells/use-shells.ts";
import { runCommand } from "../state/commands.ts";
import { Button } from "../ui/button.tsx";
import { Empty, Loaded } from "../ui/states.tsx";
import { useStartDev, useStopDev } from "./dev-server.tsx";
import { PreviewPage } from "./preview-page.tsx";

export function PreviewTab({ run }: { run: Run }): ReactNode {
  const project = useOperation("project", {});
  const { dev } = run;
  if (isRemote && isUp(dev)) return <OutOfReach run={run} dev={dev} />;
  // A server that restarts itself is silent for a moment, and the page is kept through that.
  if (dev?.state === "running" || dev?.state === "silent") return <PreviewPage key={dev.service} run={run} dev={dev} />;
  if (dev?.state === "starting") return <Starting run={run} dev={dev} />;
  return (
    <Loaded query={project} what="the dev server">
      {({ dev: command }) => (command ? <Stopped run={run} command={command} /> : <Unnamed run={run} />)}
    </Loaded>
  );
}

function OutputButton({ run }: { run: Run }): ReactNode {
  function show(): void {
    showDevOutput(run);
    runCommand("tab:shell");
  }
  return <Button onClick={show}>Show its output</Button>;
}

function UpActions({ run }: { run: Run }): ReactNode {
  const stop = useStopDev(run);
  return (
    <div className="row wrap">
      <OutputButton run={run} />
      <Button busy={stop.pending} onClick={() => stop.run()}>
        Stop it
      </Button>
    </div>
  );
}

function Starting({ run, dev }: { run: Run; dev: DevServer }): ReactNode {
  return (
    <Empty icon={Hourglass} title="The dev server is starting" action={<UpActions run={run} />}>
      Nothing answers at {dev.url} yet. If it has chosen another port, have its command use $PORT.
    </Empty>
  );
}

/** A frame would ask this device's own localhost for the page. */
function OutOfReach({ run, dev }: { run: Run; dev: DevServer }): ReactNode {
  return (
    <Empty icon={MonitorOff} title="The preview can't be shown on this device" action={<UpActions run={run} />}>
      {describeDev(dev)} on the computer that runs Vibe. Your proxy doesn't forward that port.
    </Empty>
  );
}

function Stopped({ run, command }: { run: Run; command: string }): ReactNode {
  const start = useStartDev(run);
  const { dev } = run;
  const hasFailed = dev?.state === "failed";
  const actions = (
    <div className="row wrap">
      <Button look="primary" icon={Play} busy={start.pending} onClick={() => start.run()}>
        Start the dev server
      </Button>
      {dev && <OutputButton run={run} />}
    </div>
  );
  return (
    <Empty
      icon={hasFailed ? CircleAlert : AppWindow}
      title={dev ? `The dev server ${hasFailed ? "failed" : "is stopped"}` : "See this change run"}
      action={actions}
    >
      {dev ? (
        describeDev(dev)
      ) : (
        <>
          <code>{revealHidden(commandInBrief(command))}</code> runs in the worktree, on this run's own port.
        </>
      )}
    </Empty>
  );
}

/** For a project whose config has no `dev`. */
function Unnamed({ run }: { run: Run }): ReactNode {
  const proposed = useOperation("propose", {}).data?.dev ?? "";
  const [typed, setTyped] = useState<string>();
  const command = (typed ?? proposed).trim();
  const save = useAction(async () => {
    await seam.call("configure", { scope: "project", values: { dev: command }, expected: { dev: null } });
    await Promise.all([seam.call("dev", { run: run.id }), refreshProject()]);
  });

  function onSubmit(event: SyntheticEvent): void {
    event.preventDefault();
    if (command) save.run();
  }

  const form = (
    <form className="dev-form row" onSubmit={onSubmit}>
      <input
        className="input mono"
        aria-label="Dev server"
        placeholder="npm run dev -- --port $PORT"
        value={typed ?? proposed}
        onChange={({ target }) => setTyped(target.value)}
      />
      <Button type="submit" look="primary" disabled={!command} busy={save.pending}>
        Save and start
      </Button>
    </form>
  );
  return (
    <Empty icon={AppWindow} title="See this change run" action={form}>
      Name the command that serves your app on $PORT. It is saved in the project's config.
    </Empty>
  );
}
