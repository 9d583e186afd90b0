import { resolve } from "node:path";

/** The PROJECT of `electron . [PROJECT]` or `vibe-desktop [PROJECT]`. Every flag belongs to Chromium. */
export function launchFolder(): string | null {
  const words = process.argv.slice(1).filter((word) => !word.startsWith("-"));
  const folder = words[process.defaultApp ? 1 : 0];
  return folder ? resolve(folder) : null;
}
