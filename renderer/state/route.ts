import { useSyncExternalStore } from "react";

const PLAIN_SCREENS = ["new", "inbox", "settings", "agents", "history", "shell"] as const;
export type PlainScreen = (typeof PLAIN_SCREENS)[number];

export type Route =
  | { screen: PlainScreen }
  | { screen: "run"; run: string }
  | { screen: "compare"; task: number }
  | { screen: "schedule"; id: string };

export function hrefOf(route: Route): string {
  if (route.screen === "compare") return `#/compare/${route.task}`;
  if (route.screen === "schedule") return `#/schedules/${route.id}`;
  return route.screen === "run" ? `#/runs/${route.run}` : `#/${route.screen}`;
}

export function navigate(route: Route, tab?: string): void {
  location.hash = hrefOf(route) + (tab ? `?${tab}` : "");
}

export function useRoute(): Route {
  const [, screen, run] = useSyncExternalStore(onNavigation, () => location.hash.replace(/\?.*/, "")).split("/");
  if (screen === "compare") return { screen, task: Number(run) };
  if (screen === "schedules" && run) return { screen: "schedule", id: run };
  if (screen === "runs" && run) return { screen: "run", run };
  return { screen: PLAIN_SCREENS.find((name) => name === screen) ?? "new" };
}

/** The tab that the address names, on a screen that has tabs. */
export function useTab(): string | undefined {
  return useSyncExternalStore(onNavigation, () => location.hash.split("?")[1]);
}

export function onNavigation(listener: () => void): () => void {
  addEventListener("hashchange", listener);
  return () => removeEventListener("hashchange", listener);
}
