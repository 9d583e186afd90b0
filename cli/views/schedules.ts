import { onRunner } from "../../engine/contract/runner-wording.ts";
import { describeNext, describeOccurrence, describeTiming, type Schedule } from "../../engine/contract/schedules.ts";
import type { Context } from "../context.ts";
import { printableLine, printableLines } from "../terminal/printable.ts";
import { dim, indent, yellow } from "../terminal/style.ts";

export function scheduleLines(schedules: Schedule[], context: Context): string[] {
  const isUnwatched = schedules.some(({ next_at, is_watched }) => next_at && !is_watched);
  const advice = `No Vibe is watching, so nothing starts. Open the app, or run: ${context.suggest("schedule watch")}`;
  return [...schedules.flatMap(linesOf), ...(isUnwatched ? [yellow(printableLine(advice))] : [])];
}

function linesOf(schedule: Schedule): string[] {
  const { id, title, words, last, problem } = schedule;
  const now = Date.now();
  const when = [describeTiming(schedule), onRunner(schedule.settings)].filter(Boolean).join(", ");
  return [
    `${id}  ${printableLine(title)}`,
    ...indent([
      ...(words ? [printableLine(`${when}. Next: ${describeNext(schedule, now)}`)] : []),
      ...(problem ? printableLines(problem).map((line) => yellow(line)) : []),
      ...(last && !problem ? [dim(describeOccurrence(last, now))] : []),
    ]),
  ];
}
