import { create } from "zustand";
import type { WindowState } from "../../engine/contract/desktop.ts";

export const useWindowState = create<WindowState>(() => ({ root: null, platform: "", home: "", path_problem: null }));

/** A path with the home folder as `~`. */
export function shortPath(path: string): string {
  const { home } = useWindowState.getState();
  return home && path.startsWith(`${home}/`) ? `~${path.slice(home.length)}` : path;
}
