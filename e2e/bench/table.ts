// The benchmark's table. Its tests run in other processes, so the rows gather in a file and are printed at the end.
import { appendFileSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { format } from "prettier";
import { BUILT_FIXTURES } from "../support/paths.ts";

const FILE = join(BUILT_FIXTURES, "bench-table.md");

export function addRow(cells: string[]): void {
  appendFileSync(FILE, `| ${cells.join(" | ")} |\n`);
}

export function setup(): void {
  writeFileSync(FILE, "| Work | Vibe | Reference | Target | Result |\n| - | - | - | - | - |\n");
}

export async function teardown(): Promise<void> {
  console.log(await format(readFileSync(FILE, "utf8"), { parser: "markdown" }));
}
