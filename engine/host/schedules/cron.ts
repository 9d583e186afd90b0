import { messageOf, VibeError } from "../../contract/errors.ts";
import type { Timing } from "../../contract/schedules.ts";

const ADVICE = 'Give the minute, hour, day, month and weekday, as in "0 6 * * mon", or a word such as @daily.';

/** The first time after another. Where clocks skip a time of day it comes as they do, and where they repeat one, once. */
export async function nextTime(cron: string, timeZone: string, after: number): Promise<string | null> {
  const { Cron } = await import("croner");
  return new Cron(cron, { timezone: timeZone, mode: "5-part" }).nextRun(new Date(after))?.toISOString() ?? null;
}

/** Checks what a person wrote. */
export async function timingOf(written: string, zone: string | undefined, now: number): Promise<Timing> {
  const cron = written.trim().replace(/\s+/g, " ");
  const time_zone = zoneNamed(zone);
  const refuse = (cause = ""): never => {
    throw new VibeError("invalid_input", `"${cron}" is not a cron expression${cause && ` (${cause})`}. ${ADVICE}`);
  };
  // The library would also take seconds, years and a single date.
  if (!/^(@\w+|[^ :]+( [^ :]+){4})$/.test(cron)) refuse();
  const { default: cronstrue } = await import("cronstrue");
  let timing: Timing;
  try {
    const next_at = await nextTime(cron, time_zone, now);
    const words = cronstrue
      .toString(cron, { use24HourTimeFormat: true })
      .replace(/^At ([\d:]+)$/, "Every day at $1")
      .replace(/^At ([\d:]+), only on (\w+day)$/, "$2s at $1");
    timing = { cron, time_zone, words, next_at };
  } catch (error) {
    return refuse(messageOf(error).replace(/^(CronPattern|Error): |\.( .*)?$/g, ""));
  }
  if (timing.next_at) return timing;
  throw new VibeError("invalid_input", `"${cron}" never comes (${timing.words}). Name a day that exists.`);
}

function zoneNamed(timeZone: string | undefined): string {
  try {
    // A machine whose TZ is no zone's name has none, and keeps UTC.
    const { timeZone: known = "UTC" } = Intl.DateTimeFormat("en", { timeZone }).resolvedOptions() as {
      timeZone?: string;
    };
    return known === "Etc/Unknown" ? "UTC" : known;
  } catch {
    throw new VibeError("invalid_input", `There is no time zone "${timeZone}". Give a name such as Europe/Berlin.`);
  }
}
