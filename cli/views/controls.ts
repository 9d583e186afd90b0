import { chosenValue, isEffort } from "../../engine/contract/offers.ts";
import type { Run } from "../../engine/contract/run.ts";
import { Permissions } from "../../engine/contract/settings.ts";
import { printableLine } from "../terminal/printable.ts";
import { dim } from "../terminal/style.ts";

/** A row for each thing that can be set: its flag, its value, and the values on offer. */
export function controlRows({ settings, session, options }: Run): string[][] {
  const rows: [string, string, string[]][] = [
    ["--model", settings.model ?? session?.model ?? "the default", []],
    ...(settings.effort && !options.some(isEffort)
      ? [["--effort", settings.effort, []] as [string, string, string[]]]
      : []),
    ...options.map((option): [string, string, string[]] => [
      isEffort(option) ? "--effort" : `--option ${option.id}`,
      chosenValue(settings, option) ?? option.current,
      option.values.map(({ value }) => value),
    ]),
    ["--permissions", settings.permissions, Permissions.options],
    ...settings.checks.map((command): [string, string, string[]] => ["--check", command, []]),
    ...settings.setup.map((command): [string, string, string[]] => ["--setup", command, []]),
  ];
  return rows.map(([flag, value, values]) => [
    dim(printableLine(flag)),
    printableLine(value),
    dim(printableLine(values.join(", "))),
  ]);
}
