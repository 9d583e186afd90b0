import { Circle, CircleStop, Play, RotateCw, Triangle } from "lucide-react";
import type { ReactNode } from "react";
import type { Run } from "../../engine/contract/run.ts";
import { isUp, type DevServer } from "../../engine/contract/services.ts";
import { seam } from "../connection/bridge.ts";
import { useAction, type Action } from "../connection/queries.ts";
import { IconButton } from "../ui/button.tsx";
import { Spinner } from "../ui/states.tsx";

export function DevMark({ dev: { state } }: { dev: DevServer }): ReactNode {
  if (state === "starting" || state === "silent") return <Spinner />;
  if (state === "failed") return <Triangle className="dev-mark bad" fill="currentColor" strokeWidth={0} aria-hidden />;
  return (
    <Circle
      className={state === "running" ? "dev-mark ok" : "dev-mark dim"}
      fill={state === "running" ? "currentColor" : "none"}
      aria-hidden
    />
  );
}

export function useStartDev({ id, uuid, dev }: Run): Action<void> {
  return useAction(() => seam.call("dev", { run: id, restart: isUp(dev) }), `${uuid}/dev`);
}

export function useStopDev({ id, uuid }: Run): Action<void> {
  return useAction(() => seam.call("stopDev", { run: id }), `${uuid}/dev`);
}

export function DevButtons({ run }: { run: Run }): ReactNode {
  const [start, stop] = [useStartDev(run), useStopDev(run)];
  const isRunning = isUp(run.dev);
  return (
    <>
      <IconButton
        icon={isRunning ? RotateCw : Play}
        label={isRunning ? "Restart the dev server" : "Start the dev server again"}
        busy={start.pending}
        onClick={() => start.run()}
      />
      {isRunning && (
        <IconButton icon={CircleStop} label="Stop the dev server" busy={stop.pending} onClick={() => stop.run()} />
      )}
    </>
  );
}
