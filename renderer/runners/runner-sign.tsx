import { Boxes, Laptop, Server, ShieldCheck, type LucideIcon } from "lucide-react";
import { createElement, type ReactNode } from "react";
import type { Run } from "../../engine/contract/run.ts";
import type { RunnerInfo } from "../../engine/contract/runner-operations.ts";
import { describePlace } from "../../engine/contract/runner-wording.ts";
import { LOCAL, runnerOf, SANDBOX } from "../../engine/contract/runners.ts";
import { revealHidden } from "../../engine/contract/wording.ts";
import { useOperation } from "../connection/queries.ts";
import { hrefOf } from "../state/route.ts";

const ICONS: Record<RunnerInfo["kind"], LucideIcon> = {
  local: Laptop,
  sandbox: ShieldCheck,
  ssh: Server,
  kubernetes: Boxes,
};

/** A runner can have left the config, or be of a later Vibe's kind. */
export function iconOf(runner: RunnerInfo | undefined): LucideIcon {
  return (runner && ICONS[runner.kind]) ?? Server;
}

export function runnerLabel(name: string): string {
  if (name === LOCAL) return "This machine";
  return name === SANDBOX ? "Sandbox" : name;
}

/** For a run's header. A local run has none. */
export function RunnerSign({ run }: { run: Run }): ReactNode {
  const name = runnerOf(run.settings);
  const place = describePlace(run);
  const { data: runners } = useOperation("runners", {}, { version: "kept", enabled: place !== undefined });
  if (!place) return null;
  const label = revealHidden(`Runner: ${place}`);
  return (
    <a
      className="sign runner-sign row"
      href={`${hrefOf({ screen: "settings" })}?runners`}
      aria-label={label}
      title={label}
    >
      {createElement(iconOf(runners?.find((runner) => runner.name === name)))}
      <span className="clip">{runnerLabel(name)}</span>
    </a>
  );
}
