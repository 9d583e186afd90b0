import { useEffect, useState } from "react";
import type { AgentStatus } from "../../engine/contract/agents.ts";
import { VibeError } from "../../engine/contract/errors.ts";
import { seam } from "../connection/bridge.ts";
import { refreshProject, useAction, type Action } from "../connection/queries.ts";
import { showDone, showError } from "../ui/toasts.tsx";

interface Install {
  start: Action<void>;
  cancel: Action<void>;
  /** What npm is doing, or null if no install is under way. */
  progress: string | null;
}

/** The install belongs to the host: it goes on when the screen closes, and is picked up when it opens again. */
export function useInstall({ id: agent, name, installing }: AgentStatus): Install {
  const start = useAction(async () => {
    const failure: unknown = await seam.call("installAgent", { agent }).then(
      () => showDone(`${name} is installed.`),
      (error: unknown) => error,
    );
    await refreshProject();
    // The agent's row says why an install failed, and one that was cancelled is no news.
    if (failure && VibeError.from(failure).code === "unreachable") throw VibeError.from(failure);
  });
  const cancel = useAction(() => seam.call("cancelInstall", { agent }));

  const isUnderWay = installing || start.pending;
  const [report, setReport] = useState<string>();
  useEffect(() => {
    if (!isUnderWay) return undefined;
    const leaving = new AbortController();
    followInstall(agent, setReport, leaving.signal).catch(showError);
    return () => {
      leaving.abort();
      setReport(undefined);
    };
  }, [agent, isUnderWay]);
  return { start, cancel, progress: isUnderWay ? (report ?? "Installing") : null };
}

async function followInstall(agent: string, onReport: (message: string) => void, signal: AbortSignal): Promise<void> {
  let progress = await seam.call("installProgress", { agent });
  while (progress && !signal.aborted) {
    onReport(progress.message);
    progress = await seam.call("installProgress", { agent, after: progress.step });
  }
  if (!signal.aborted) await refreshProject();
}
