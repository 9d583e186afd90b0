import type { Pruning } from "./history.ts";
import type { Finding, Phase, Usage } from "./values.ts";

export const PHASE_NAMES: Record<Phase, string> = {
  spec: "Spec",
  plan: "Plan",
  build: "Build",
  checks: "Checks",
  review: "Review",
  merge: "Merge",
  answer: "Answer",
  subtasks: "Subtasks",
};

/** A value that a later Vibe added is in no table, and is called by its own words. */
export function nameIn(names: Record<string, string>, value: string): string {
  return (Object.hasOwn(names, value) && names[value]) || capitalized(value.replaceAll("_", " "));
}

/** @param phase A phase, or the kind of gate or document that is named for one. */
export function phaseName(phase: Phase): string {
  return nameIn(PHASE_NAMES, phase);
}

/** The interface that an event's `by` names, as `from the …` goes on. */
export function sourceName(by: string): string {
  return by === "cli" || by === "api" ? by.toUpperCase() : by;
}

/** `approved from the CLI`. */
export function describeAnswer(answer: { approved: boolean; by: string; withdrawn?: boolean }): string {
  if (answer.withdrawn) return "withdrawn";
  return `${answer.approved ? "approved" : "rejected"} from the ${sourceName(answer.by)}`;
}

export function capitalized(text: string): string {
  return text.charAt(0).toUpperCase() + text.slice(1);
}

/** The first line that has text, cut to `maxChars` with an ellipsis. */
export function firstLine(text: string, maxChars = 80): string {
  const [line = ""] = text.trim().split(/[\r\n]/, 1);
  return line.length > maxChars ? `${startOf(line, maxChars - 1).trimEnd()}…` : line.trimEnd();
}

/** A command of several lines must not pass for its first. */
export function commandInBrief(command: string, maxChars?: number): string {
  return firstLine(command.trim().replace(/\s*[\r\n].*/s, " …"), maxChars);
}

/** At most `maxChars` of the text, never ending in half a character. */
export function startOf(text: string, maxChars: number): string {
  return text.length <= maxChars ? text : text.slice(0, maxChars).replace(/[\ud800-\udbff]$/, "");
}

export function count(amount: number, noun: string): string {
  return `${amount.toLocaleString("en")} ${noun}${amount === 1 ? "" : "s"}`;
}

/** `a, b, c and 4 more`. */
export function listNames(names: readonly string[], most = 10): string {
  const more = names.length > most ? ` and ${names.length - most} more` : "";
  return names.slice(0, most).join(", ") + more;
}

/** `0.4s`, `14s`, `4m 12s` or `1h 5m`. */
export function formatDuration(ms: number): string {
  const seconds = Math.round(ms / 1000);
  if (ms < 9950) return `${(ms / 1000).toFixed(1)}s`;
  if (seconds < 60) return `${seconds}s`;
  if (seconds < 3600) return `${Math.floor(seconds / 60)}m ${seconds % 60}s`;
  return `${Math.floor(seconds / 3600)}h ${Math.floor(seconds / 60) % 60}m`;
}

/** `["61k tokens", "$0.38"]`, without whatever the agent didn't report. */
export function formatUsage({ total_tokens: tokens, cost, currency }: Usage): string[] {
  const parts: string[] = [];
  if (tokens !== null) parts.push(`${tokens.toLocaleString("en", { notation: "compact" }).replace("K", "k")} tokens`);
  if (cost !== null) parts.push(currency === "USD" ? `$${cost.toFixed(2)}` : `${cost.toFixed(2)} ${currency ?? ""}`);
  return parts;
}

/** `512 B` or `1.5 MiB`. */
export function formatBytes(bytes: number): string {
  const units = ["KiB", "MiB", "GiB", "TiB"];
  const power = units.findLastIndex((_unit, index) => bytes >= 1024 ** (index + 1)) + 1;
  return power === 0 ? `${bytes} B` : `${(bytes / 1024 ** power).toFixed(1)} ${units[power - 1]}`;
}

/** What pruning finds of a run's worktree. A run that frees no bytes is listed for its branch. */
export function describeLeftWorktree({ trace_bytes, worktree_bytes }: Pruning["runs"][number]): string {
  return trace_bytes + worktree_bytes === 0 ? "only its branch" : formatBytes(worktree_bytes);
}

export function shortCommit(commit: string): string {
  return commit.slice(0, 7);
}

/** `src/login.ts:12: The token is logged.` */
export function describeFinding({ path, line, text }: Finding): string {
  return path ? `${path}${line ? `:${line}` : ""}: ${text}` : text;
}

/** Control characters but tab and newline, and those that reorder or hide text. Joiners stay: emoji need them. */
const HIDDEN = /(?![\t\n\u200c\u200d])[\p{Cc}\p{Cf}\u2028\u2029]/gu;

/** Spells out the characters that could make a command or a line of code read as something else. */
export function revealHidden(text: string): string {
  return text.replace(
    HIDDEN,
    (character) => `‹U+${character.codePointAt(0)?.toString(16).toUpperCase().padStart(4, "0")}›`,
  );
}

// oxlint-disable-next-line no-control-regex
const TERMINAL_CODES = /\u001b\[[0-?]*[ -/]*[@-~]|\u001b\][^\u0007\u001b]*(\u0007|\u001b\\)/g;

/** Without colours, cursor movements and the addresses of links. */
export function withoutTerminalCodes(text: string): string {
  return text.replace(TERMINAL_CODES, "");
}

/** "on Thu, Dec 31, 02:00 UTC", in the zone of whoever words it. */
export function formatMoment(time: number): string {
  const day = { weekday: "short", month: "short", day: "numeric" } as const;
  const clock = { hour: "2-digit", minute: "2-digit", hourCycle: "h23", timeZoneName: "short" } as const;
  return `on ${new Date(time).toLocaleString("en", { ...day, ...clock })}`;
}

/** "at 02:00" today, "at Fri 02:00" within a week, and "on Jan 9" beyond that. */
export function formatSoon(time: number, now = Date.now()): string {
  const date = new Date(time);
  if (time - now > 6 * 24 * 60 * 60_000)
    return `on ${date.toLocaleDateString("en", { month: "short", day: "numeric" })}`;
  const weekday = date.toDateString() === new Date(now).toDateString() ? undefined : "short";
  return `at ${date.toLocaleString("en", { weekday, hour: "2-digit", minute: "2-digit", hourCycle: "h23" })}`;
}
