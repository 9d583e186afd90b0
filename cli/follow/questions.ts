import { answersTo, questionOf, type ActionId } from "../../engine/contract/actions.ts";
import { proposedPrefix } from "../../engine/contract/command-prefix.ts";
import { messageOf, VibeError } from "../../engine/contract/errors.ts";
import type { Approval, Run } from "../../engine/contract/run.ts";
import type { Seam } from "../../engine/contract/seam.ts";
import { isRequest } from "../../engine/contract/values.ts";
import { count, firstLine } from "../../engine/contract/wording.ts";
import { editText } from "../edit-text.ts";
import { printableLine } from "../terminal/printable.ts";
import { CTRL_C, END_OF_INPUT, type Screen } from "../terminal/screen.ts";
import { bold, dim, indent, red } from "../terminal/style.ts";
import { approvalLines, documentOf } from "../views/approval.ts";
import { patchLines } from "../views/changes.ts";

const INLINE_DIFF_LINES = 60;

/** What is typed for each answer. Its first letter is enough. */
const ANSWER_WORDS: Partial<Record<ActionId, string>> = {
  approve: "yes",
  answer: "answer",
  reject: "no",
  always_allow: "always",
  allow_similar: "similar",
  edit_document: "edit",
  pull_request: "pull request",
  merge_here: "merge here",
};

/** An approval's answers, and then the choices that decide nothing. */
export function choicesFor(run: Run, approval: Approval): string[] {
  const answers = answersTo(run, approval).flatMap(({ id }) => ANSWER_WORDS[id] ?? []);
  if (isRequest(approval.kind)) return answers;
  return [...answers, ...(hasDiff(approval) ? ["diff"] : []), "later"];
}

/** How a question ended: with a decision, or with the user's wish to leave or to interrupt. */
export type Ending = "decided" | typeof CTRL_C | typeof END_OF_INPUT;

interface Asking {
  screen: Screen;
  seam: Seam;
  run: Run;
  approval: Approval;
  /** Aborts when the approval is no longer pending. */
  signal: AbortSignal;
  /** Says whose question it is, where several runs share the screen. */
  label?: string;
  /** Whether the agent's last reply has just been shown whole. */
  isReplyAbove?: boolean;
}

/** Asks about one approval until it has an answer, and gives that to the engine. */
export async function askApproval(asking: Asking): Promise<Ending> {
  const { screen, seam, run, approval, signal, label, isReplyAbove } = asking;
  if (approval.kind === "question") return askFields(asking);
  const target = { run: run.id, approval: approval.id };
  const isGate = approval.kind !== "permission";
  const { kind } = approval;
  const choices = choicesFor(run, approval);
  const verb = questionOf(run, approval);
  const heading = printableLine(label ? `${label}: ${verb}` : verb);
  const question = `${bold(heading)} ${choices.map((choice) => choice.replace(/^./, "[$&]")).join(", ")}: `;
  // The new tests are tried while the merge gate is open.
  const options = { isLive: kind === "merge" };
  const diff = hasDiff(approval) ? diffOf(seam, run) : Promise.resolve([]);
  let lines: string[] | Promise<string[]> = Promise.all([approvalLines(seam, run, approval, isReplyAbove), diff]).then(
    ([card, patch]) => ["", ...card, ...preview(patch)],
  );

  for (;;) {
    const answer = await screen.ask(lines, question, signal, options);
    if (typeof answer !== "string") return answer;
    const typed = answer.trim().toLowerCase();
    const choice = choices.find((word) => typed === word || typed === word.charAt(0));
    if (choice === "later") return END_OF_INPUT;
    if (choice === "yes" || choice === "always" || choice === "merge here") {
      await seam.call("approve", { ...target, always: choice === "always", merge_here: choice === "merge here" });
      return "decided";
    }
    if (choice === "similar") {
      const proposed = proposedPrefix(approval.command ?? "") ?? "";
      const words = await screen.ask(
        [],
        `Always allow commands that begin with (Enter takes ${printableLine(proposed)}): `,
        signal,
      );
      if (typeof words !== "string") return words;
      await seam.call("approve", { ...target, prefix: words.trim() || proposed });
      return "decided";
    }
    if (choice === "pull request") {
      try {
        await seam.call("pr", target);
        return "decided";
      } catch (error) {
        // Such as a remote or `gh`, which can be added while the question waits.
        if (VibeError.from(error).code !== "not_found") throw error;
        lines = [red(printableLine(messageOf(error)))];
        continue;
      }
    }
    if (choice === "edit" && (kind === "spec" || kind === "plan")) {
      await editText(kind, await documentOf(seam, run, kind), (text) => seam.call("approve", { ...target, text }));
      return "decided";
    }
    if (choice === "no") {
      const why = isGate ? "What should change? (Enter pauses the run) " : "Tell the agent why (Enter skips): ";
      const reason = kind === "trust" ? "" : await screen.ask([], why, signal, options);
      if (typeof reason !== "string") return reason;
      await seam.call("reject", { ...target, reason: reason.trim() || undefined });
      return "decided";
    }
    lines = choice === "diff" ? diff : [dim("Type one of the letters in brackets, then Enter.")];
  }
}

/** A line for each field. Leaving them all empty skips the question. */
async function askFields({ screen, seam, run, approval, signal, label }: Asking): Promise<Ending> {
  const target = { run: run.id, approval: approval.id };
  const { fields = [] } = approval;
  let lines = ["", ...(label ? [bold(printableLine(label))] : []), ...(await approvalLines(seam, run, approval))];
  for (;;) {
    const answers: string[] = [];
    for (const title of fields.length > 0 ? fields.map((field) => field.title) : ["Type yes to agree"]) {
      const answer = await screen.ask(lines, `${bold(printableLine(firstLine(title, 40)))} (Enter skips): `, signal);
      if (typeof answer !== "string") return answer;
      answers.push(answer.trim());
      lines = [];
    }
    const isSkipped = fields.length > 0 ? answers.join("") === "" : !/^y(es)?$/i.test(answers.join(""));
    try {
      await (isSkipped
        ? seam.call("reject", target)
        : seam.call("answer", { ...target, answers: answers.slice(0, fields.length) }));
      return "decided";
    } catch (error) {
      if (VibeError.from(error).code !== "invalid_input") throw error;
      lines = [red(printableLine(messageOf(error)))];
    }
  }
}

function hasDiff({ kind }: Approval): boolean {
  return kind === "merge" || kind === "trust";
}

async function diffOf(seam: Seam, run: Run): Promise<string[]> {
  const { base64 } = await seam.call("patch", { run: run.id, since: "push" });
  return indent(patchLines(Buffer.from(base64, "base64").toString()));
}

function preview(diff: string[]): string[] {
  if (diff.length === 0) return [];
  const hidden = diff.length - INLINE_DIFF_LINES;
  const more = hidden > 0 ? [dim(`  … and ${count(hidden, "more line")}. d shows the whole diff.`)] : [];
  return ["", ...diff.slice(0, INLINE_DIFF_LINES), ...more, ""];
}
