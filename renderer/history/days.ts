// A day is `YYYY-MM-DD`, which parses as midnight in UTC. Counting there is free of summer time.
const DAY_MS = 24 * 60 * 60_000;

export const TIME_ZONE = new Intl.DateTimeFormat().resolvedOptions().timeZone;

export function today(): string {
  const now = new Date();
  return dayAt(Date.UTC(now.getFullYear(), now.getMonth(), now.getDate()));
}

export function addDays(day: string, days: number): string {
  return dayAt(Date.parse(day) + days * DAY_MS);
}

export function daysBetween(first: string, last: string): number {
  return (Date.parse(last) - Date.parse(first)) / DAY_MS;
}

/** `Dec 25`, with the year unless it is this one. */
export function formatDay(day: string): string {
  const year = day.slice(0, 4) === today().slice(0, 4) ? undefined : "numeric";
  return new Date(day).toLocaleDateString("en", { timeZone: "UTC", year, month: "short", day: "numeric" });
}

function dayAt(ms: number): string {
  return new Date(ms).toISOString().slice(0, 10);
}
