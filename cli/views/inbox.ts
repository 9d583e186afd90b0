import { clockTime, digestHeading, type DigestLine } from "../../engine/contract/digest.ts";
import type { Digest, ProjectInbox } from "../../engine/contract/inbox.ts";
import type { Run } from "../../engine/contract/run.ts";
import { describeStatus } from "../../engine/contract/status.ts";
import { count, firstLine } from "../../engine/contract/wording.ts";
import { system } from "../../engine/system/os/index.ts";
import { printableLine, printableLines } from "../terminal/printable.ts";
import { bold, dim, green, indent, red, yellow } from "../terminal/style.ts";
import { table } from "../terminal/table.ts";
import { nextSteps } from "./next-steps.ts";
import { commentSteps } from "./pull-request.ts";
import { inStatusColour } from "./status.ts";

export type Entry = ProjectInbox & { digest: Digest };

interface Manner {
  /** The project that a command without `-C` would work on. */
  here: string | undefined;
  hours: number | undefined;
  withSteps: boolean;
}

const MARKS: Record<DigestLine["tone"], string> = {
  good: green("✓"),
  bad: red("✗"),
  asking: yellow("◆"),
  waiting: dim("…"),
  plain: dim("·"),
};

export function inboxLines(
  { projects, problems }: { projects: Entry[]; problems: string[] },
  manner: Manner,
): string[] {
  const needy = projects.flatMap(({ runs }) => runs).length;
  const hasProblems = problems.length > 0 || projects.some((project) => project.problems.length > 0);
  const summary = `${count(needy, "run")} ${needy === 1 ? "needs" : "need"} you.`;
  const hint = manner.withSteps ? dim(" To go through them here: vibe inbox --answer") : "";
  return [
    ...projects.flatMap((project) => projectLines(project, manner)),
    ...problemLines(problems),
    needy > 0 ? summary + hint : hasProblems ? "No run needs you." : "Nothing needs you.",
  ];
}

function projectLines({ root, name, runs, problems, digest }: Entry, manner: Manner): string[] {
  const command = root === manner.here ? "vibe" : `vibe -C ${system.programs.typedWord(root)}`;
  const lines = [
    ...runs.flatMap((run) => runLines(run, manner.withSteps ? command : undefined)),
    ...problemLines(problems),
    ...digestLines(digest, manner.hours),
  ];
  return lines.length > 0 ? [`${bold(printableLine(name))}  ${dim(printableLine(root))}`, ...indent(lines), ""] : [];
}

function runLines(run: Run, command: string | undefined): string[] {
  const steps = Object.entries(command ? { ...commentSteps(run), ...nextSteps(run) } : {});
  return [
    `${run.id}  ${printableLine(run.title)}`,
    ...indent([
      inStatusColour(run, describeStatus(run)),
      ...(run.reason ? [dim(printableLine(firstLine(run.reason, 160)))] : []),
      ...table(steps.map(([words, meaning]) => [printableLine(`${command} ${words}`), dim(meaning)])),
    ]),
  ];
}

function problemLines(problems: string[]): string[] {
  return problems.flatMap((problem) => printableLines(problem)).map((line) => yellow(line));
}

function digestLines(digest: Digest, hours: number | undefined): string[] {
  if (digest.lines.length === 0) return [];
  const now = Date.now();
  const rows = digest.lines.map(({ at, tone, text, runs }) => {
    const title = runs.length === 1 ? dim(printableLine(`  (${runs[0]?.title})`)) : "";
    return [dim(clockTime(at, now)), `${MARKS[tone]} ${printableLine(text)}${title}`];
  });
  return [
    bold(hours === undefined ? digestHeading(digest, now) : `In the last ${count(hours, "hour")}`),
    ...indent([
      ...(digest.left_out > 0 ? [dim(`${count(digest.left_out, "older line")} left out`)] : []),
      ...table(rows),
    ]),
  ];
}
