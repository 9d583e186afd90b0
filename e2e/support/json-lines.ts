import { existsSync, readFileSync } from "node:fs";

/** Leaves out a last line that is still being written. */
export function parseJsonLines<Line>(text: string): Line[] {
  return text
    .split("\n")
    .slice(0, -1)
    .map((line) => JSON.parse(line));
}

export function readJsonLines<Line>(file: string): Line[] {
  return existsSync(file) ? parseJsonLines(readFileSync(file, "utf8")) : [];
}
