import { isReady } from "../../engine/contract/parts/checkout.ts";
import type { Run } from "../../engine/contract/run.ts";
import { isDesktop, shell } from "../connection/bridge.ts";
import { useAction } from "../connection/queries.ts";

/** Gives the function that opens a file in the user's editor. Undefined in a browser, and without a worktree. */
export function useEditor(run: Run, path: string): ((line?: number) => void) | undefined {
  const open = useAction((line: number | undefined) => shell.call("openInEditor", { run: run.id, path, line }));
  return isDesktop && run.worktree !== null && isReady(run) ? open.run : undefined;
}
