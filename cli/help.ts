import { table } from "./terminal/table.ts";

export const REF_HELP = "a run's id, such as 3a, or the number of a task that has one run";

/** The end of a command's help, from command lines and what each does. */
export function examples(meanings: Record<string, string>): string {
  const rows = Object.entries(meanings).map(([line, meaning]) => [`  ${line}`, meaning]);
  return ["", "Examples:", ...table(rows)].join("\n");
}
