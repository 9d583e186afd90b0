import { readdirSync } from "node:fs";
import { sep } from "node:path";

/** The folders of `e2e/`, by what their tests need. A test beside its source is in the group `pure`. */
const FOLDERS = {
  engine: ["agents", "engine", "history", "workflows", "workspace"],
  interfaces: ["acp", "browser", "cli", "conformance", "desktop", "mcp", "server", "tui", "window"],
  slow: ["dev", "editors", "faults", "forges", "installs", "promises", "real-agents", "release", "runners"],
};

export function filesOf(group: keyof typeof FOLDERS): string[] {
  return FOLDERS[group].map((folder) => `e2e/${folder}/**/*.test.{ts,tsx}`);
}

/** Without this, a test in a new folder would never run, and nothing would say so. */
export function refuseUngroupedTests(): void {
  const grouped = Object.values(FOLDERS).flat();
  const ungrouped = readdirSync(import.meta.dirname, { recursive: true, encoding: "utf8" }).filter(
    (file) => /\.test\.tsx?$/.test(file) && !grouped.some((folder) => file.startsWith(folder + sep)),
  );
  if (ungrouped.length === 0) return;
  throw new Error(`No group has ${ungrouped.join(", ")}. Add the folder to one in e2e/groups.ts.`);
}
