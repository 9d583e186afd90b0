import type { Pruning } from "./history.ts";
import { whyOnlyShown, whyUnanswerable } from "./later.ts";
import type { Run } from "./run.ts";
import type { Finding, Outcome, PauseCode, Phase, Usage } from "./values.ts";

export const PHASE_NAMES: Record<Phase, string> = {
  spec: "Spec",
  plan: "Plan",
  build: "Build",
  checks: "Checks",
  review: "Review",
  merge: "Merge",
};

const OUTCOME_NAMES: Record<Outcome, string> = {
  merged: "Merged",
  pull_request: "Pull request opened",
  discarded: "Discarded",
  reverted: "Reverted",
};

const PAUSE_NAMES: Record<string, string> = {
  setup_failed: "Setup failed",
  sign_in: "Needs sign-in",
  rate_limit: "Rate limited",
  turn_incomplete: "The agent stopped early",
  no_changes: "No changes made",
  checks_failed: "Checks still fail",
  conflict: "A conflict needs your choice",
  files_keep_changing: "Files keep changing",
  rejected: "Waiting for your changes",
  landing_blocked: "Can't merge yet",
  locked: "The worktree is locked",
  in_terminal: "Open in your terminal",
  rewound: "Rewound",
  restored: "Brought back",
  pull_request_failed: "No pull request yet",
  review_unreadable: "The review was unreadable",
  review_failed: "The reviewer still objects",
  budget: "Budget reached",
} satisfies Record<PauseCode, string>;

/** A value that a later Vibe added is in no table, and is called by its own words. */
function nameIn(names: Record<string, string>, value: string): string {
  return (Object.hasOwn(names, value) && names[value]) || capitalized(value.replaceAll("_", " "));
}

/** @param phase A phase, or the kind of gate or document that is named for one. */
export function phaseName(phase: Phase): string {
  return nameIn(PHASE_NAMES, phase);
}

/** Undefined for a code that a later Vibe added. */
export function describePause(code: string): string | undefined {
  return Object.hasOwn(PAUSE_NAMES, code) ? PAUSE_NAMES[code] : undefined;
}

/** A run's state in a few words, the same in every interface. It can hold an agent's text. */
export function describeStatus(run: Run): string {
  const [approval] = run.approvals;
  switch (run.status) {
    case "draft":
      return "Draft";
    case "queued":
      return "Queued";
    case "running":
      if (run.phase === "merge" && run.progress.pull_request) return "Opening a pull request";
      if (!run.phase) return "Preparing";
      return run.silent ? `${phaseName(run.phase)}, agent silent` : phaseName(run.phase);
    case "waiting":
      if (approval && whyUnanswerable(approval)) return `Asks: ${firstLine(approval.title)}`;
      if (approval?.kind === "spec" || approval?.kind === "plan") return `${PHASE_NAMES[approval.kind]} ready to read`;
      if (approval?.kind !== "permission") return "Ready to merge";
      return approval.command
        ? `Wants to run ${commandInBrief(approval.command)}`
        : `Asks: ${firstLine(approval.title)}`;
    case "paused":
      return describePause(run.reason_code ?? "") ?? "Paused";
    case "interrupted":
      return whyOnlyShown(run) ? "Interrupted" : "Interrupted, can resume";
    case "failed":
      return whyOnlyShown(run) ? "Failed" : "Failed, can resume";
    case "cancelled":
      return "Cancelled";
    case "done":
      return run.outcome ? nameIn(OUTCOME_NAMES, run.outcome) : "Done";
    default:
      return nameIn({}, run.status);
  }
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
