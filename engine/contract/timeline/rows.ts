// The rows of a run's timeline, and their words. Any of the words can hold an agent's text.
import type { EventOf } from "../events.ts";
import { withCommand, type Remedy } from "../remedies.ts";
import type { Review } from "../run.ts";
import type { StoredImage } from "../values.ts";
import { count } from "../wording.ts";
import type { Call } from "./calls.ts";

/** A piece of streamed text. A reviewer's `reply` ends in JSON, which the row of its verdict puts into words. */
export interface SpeechRow {
  type: "text" | "thought" | "reply";
  text: string;
  /** Whether it goes on from the last row, whose key it has. */
  continues: boolean;
  /** The call that began the subagent whose words these are. */
  parent?: string;
}

export interface ImageRow {
  type: "image";
  image: StoredImage;
}

/** What a person told the agent. */
export interface MessageRow {
  type: "message";
  /** The task is given again, under its key, when its draft is edited. */
  isTask: boolean;
  caption?: string;
  text: string;
  text_file?: string;
  images?: StoredImage[];
}

/** What Vibe itself told the agent. */
export interface HandoverRow {
  type: "handover";
  summary: string;
  text: string;
  text_file?: string;
}

/** Only what its line shows. The input and the output are fetched when they are wanted, so a long run stays small. */
export interface CallRow extends Omit<Call, "result"> {
  type: "call";
  /** A person's answer to its request. */
  decision?: string;
  /** The end of the output of a check or a setup command that failed. */
  failure?: string;
}

export interface ReviewRow extends Omit<EventOf<"review_finished">, "type"> {
  type: "review";
}

/** Something that Vibe did or saw. */
export interface NoteRow {
  type: "note";
  icon: "agent" | "terminal" | "commit" | "comment" | "merge" | "passed" | "stopped" | "warning" | "failed";
  text: string;
  detail?: string;
  /** What a person can do about it. */
  remedy?: Remedy;
  /** The run stops here, and its status then says the same. */
  isStanding?: boolean;
}

export type RowContent = SpeechRow | ImageRow | MessageRow | HandoverRow | CallRow | ReviewRow | NoteRow;

/** Keys count up from 0. They are numbers since a list looks up every one, and hashing strings would stall it. */
export type Row = RowContent & { key: number };

export function isSpeech(row: Row): row is Row & SpeechRow {
  return row.type === "text" || row.type === "thought" || row.type === "reply";
}

/** The call that a subagent's row belongs under. */
export function parentOf(row: RowContent): string | undefined {
  return "parent" in row ? row.parent : undefined;
}

/** For an interface that can't take a line back: whether to write the row now. It is true once for each row. */
export function isSettled(row: Row): boolean {
  if (row.type === "call") return row.state !== "running";
  // Each piece of the agent's text is written as it comes. Other speech is folded into one line.
  return row.type === "text" || !isSpeech(row) || !row.continues;
}

/** What every interface shows of a row without being asked for more. */
export function wordsOf(row: RowContent): string {
  switch (row.type) {
    case "message":
      return row.text.trim() ? row.text : count(row.images?.length ?? 0, "image");
    case "text":
    case "note":
      return row.text;
    case "thought":
      return row.parent ? "The subagent's words" : "Thinking";
    case "image":
      return "An image";
    case "reply":
      return "The reviewer's reply";
    case "handover":
      return row.summary;
    case "call":
      return callWords(row).join("");
    case "review":
      return describeVerdict(row);
  }
}

/** For an interface that has no buttons. */
export function detailOf({ detail, remedy }: NoteRow): string | undefined {
  return remedy ? withCommand({ message: detail ?? "", remedy }).trim() : detail;
}

const CALL_LEADS: Record<Call["source"], string> = {
  tool: "",
  check: "Check: ",
  setup: "Setup: ",
  teardown: "Teardown: ",
  trial: "On the base: ",
};

/** In three parts, so that a command can be set as code. Whether the call passed is for a mark to show. */
export function callWords({
  source,
  withTests,
  subject,
  decision,
  state,
  exitCode,
}: CallRow): [string, string, string] {
  const remarks = [
    decision,
    state === "abandoned" && "never finished",
    state === "expected" && "fails, as expected",
    source === "tool" && exitCode && `exit code ${exitCode}`,
  ].filter(Boolean);
  return [
    withTests ? "On the base, with the new tests: " : CALL_LEADS[source],
    subject,
    remarks.map((remark) => ` · ${remark}`).join(""),
  ];
}

export function describeVerdict({ approved, findings }: Pick<Review, "approved" | "findings">): string {
  const verdict = approved ? "The reviewer approved" : "The reviewer asked for changes";
  return findings.length > 0 ? `${verdict} · ${count(findings.length, "finding")}` : verdict;
}

/** The one character that stands for a row's icon where there is only text. */
export function markOf(row: RowContent): "✓" | "✗" | "!" | "…" | "·" {
  if (row.type === "review") return row.approved ? "✓" : "✗";
  const kind = row.type === "call" ? row.state : row.type === "note" && row.icon;
  if (kind === "passed" || kind === "merge") return "✓";
  if (kind === "failed") return "✗";
  if (kind === "warning") return "!";
  return kind === "running" || kind === "abandoned" ? "…" : "·";
}
