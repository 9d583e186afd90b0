import { useState } from "react";
import { messageOf } from "../../engine/contract/errors.ts";
import type { Run } from "../../engine/contract/run.ts";
import type { OpenShell } from "../../engine/contract/services.ts";
import { seam } from "../connection/bridge.ts";
import { queryClient, useAction, useOperation, type Action } from "../connection/queries.ts";
import { useCommand } from "../state/commands.ts";
import { save, useSaved } from "../state/saved.ts";

export const DEV_TAB = "dev";

export interface Shells {
  /** Undefined for the project's own. */
  run: Run | undefined;
  open: OpenShell[];
  /** A shell's id, or `DEV_TAB`. Undefined while the panel shows nothing. */
  shown: string | undefined;
  /** Counts the times that the user has asked for a terminal, which then takes the focus. */
  focusCount: number;
  /** Why the last shell could not be opened. */
  problem: string | undefined;
  show: (tab: string | undefined) => void;
  add: Action<void>;
  close: (shell: string) => Promise<void>;
  refresh: () => Promise<void>;
}

function keyOf(run: Run | undefined): string {
  return `${run?.uuid ?? "project"}/shell`;
}

export function showDevOutput(run: Run): void {
  save(keyOf(run), DEV_TAB);
}

/** The tabs of a run's terminals, or of the project's. The host has the shells, so they outlast this. */
export function useShells(run: Run | undefined, canOpen: boolean): Shells {
  const version = run?.services.map(({ id }) => id).join();
  const query = useOperation("shells", { run: run?.id }, { version, enabled: version !== "" });
  const [chosen, setChosen] = useSaved<string | null>(keyOf(run), null);
  const [focusCount, setFocusCount] = useState(0);
  const [problem, setProblem] = useState<string>();
  const open = (version !== "" && query.data) || [];
  const tabs = [...(run?.dev ? [DEV_TAB] : []), ...open.map(({ id }) => id)];
  const shown = chosen === null ? undefined : (tabs.find((tab) => tab === chosen) ?? open.at(-1)?.id);
  const refresh = (): Promise<void> => queryClient.invalidateQueries({ queryKey: ["shells"] });

  function show(tab: string | undefined): void {
    setChosen(tab);
    setProblem(undefined);
    setFocusCount((count) => count + 1);
  }

  const add = useAction(async () => {
    try {
      const { id } = await seam.call("shell", { run: run?.id });
      await refresh();
      show(id);
    } catch (error) {
      setProblem(messageOf(error));
    }
  });

  function toggle(): void {
    const latest = open.at(-1)?.id;
    if (run && shown && shown !== DEV_TAB) show(undefined);
    else if (latest) show(latest);
    else add.run();
  }

  useCommand("shell", "Show or hide the shell", canOpen && toggle);
  useCommand("new_shell", "New shell", canOpen && add.run);
  const close = (shell: string): Promise<void> => seam.call("closeShell", { shell }).then(refresh);
  return { run, open, shown, focusCount, problem, show, add, close, refresh };
}
