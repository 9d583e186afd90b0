import { useSyncExternalStore } from "react";
import { readSaved, save } from "./saved.ts";

export type Route =
  { screen: "new" } | { screen: "settings" } | { screen: "run"; run: string } | { screen: "compare"; task: number };

export function hrefOf(route: Route): string {
  if (route.screen === "compare") return `#/compare/${route.task}`;
  return route.screen === "run" ? `#/runs/${route.run}` : `#/${route.screen}`;
}

export function navigate(route: Route): void {
  location.hash = hrefOf(route);
}

export function useRoute(): Route {
  const [, screen, run] = useSyncExternalStore(onNavigation, () => location.hash).split("/");
  if (screen === "compare") return { screen, task: Number(run) };
  if (screen === "runs" && run) return { screen: "run", run };
  return { screen: screen === "settings" ? screen : "new" };
}

/** Goes back to the screen that the window last showed, and remembers each one from now on. */
export function restoreRoute(): void {
  const last = readSaved("route");
  if (!location.hash && typeof last === "string") history.replaceState(null, "", last);
  onNavigation(() => save("route", location.hash));
}

export function onNavigation(listener: () => void): () => void {
  addEventListener("hashchange", listener);
  return () => removeEventListener("hashchange", listener);
}
