import { useEffect, useState, type ReactNode } from "react";
import type { Run } from "../../engine/contract/run.ts";
import { formatDuration } from "../../engine/contract/wording.ts";

const MINUTE_MS = 60_000;
const UNITS = [
  ["day", 24 * 60 * MINUTE_MS],
  ["hour", 60 * MINUTE_MS],
  ["minute", MINUTE_MS],
] as const;
const relative = new Intl.RelativeTimeFormat("en", { numeric: "auto", style: "narrow" });

export function useNow(everyMs: number): number {
  const [now, setNow] = useState(Date.now);
  useEffect(() => {
    const timer = setInterval(() => setNow(Date.now()), everyMs);
    return () => clearInterval(timer);
  }, [everyMs]);
  return now;
}

/** The time that a run has spent working, which ticks while it works. */
export function Elapsed({ run }: { run: Run }): ReactNode {
  const isRunning = run.status === "running";
  const sinceUpdate = useNow(isRunning ? 1000 : MINUTE_MS) - Date.parse(run.updated_at);
  const ms = run.active_ms + (isRunning ? Math.max(0, sinceUpdate) : 0);
  return formatDuration(Math.round(ms / 1000) * 1000).replace(".0", "");
}

export function Ago({ at }: { at: string }): ReactNode {
  const ms = useNow(MINUTE_MS) - Date.parse(at);
  const unit = UNITS.find(([, size]) => ms >= size);
  return (
    <time dateTime={at} title={new Date(at).toLocaleString()}>
      {unit ? relative.format(-Math.floor(ms / unit[1]), unit[0]) : "just now"}
    </time>
  );
}
