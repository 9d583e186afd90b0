import { pushTarget } from "../../engine/contract/forge-wording.ts";
import { deliveryOf } from "../../engine/contract/parts/published.ts";
import { optionsOf, wordsOfField, type QuestionField } from "../../engine/contract/questions.ts";
import type { Approval, Run } from "../../engine/contract/run.ts";
import type { Seam } from "../../engine/contract/seam.ts";
import { isRequest, type DocumentKind } from "../../engine/contract/values.ts";
import { gateWarnings } from "../../engine/contract/warnings.ts";
import { wholeText } from "../../engine/contract/whole-text.ts";
import { firstLine } from "../../engine/contract/wording.ts";
import { printableLine, printableLines } from "../terminal/printable.ts";
import { bold, dim, indent, yellow } from "../terminal/style.ts";
import { changeSummary, fileLines, patchLines } from "./changes.ts";
import { checkLines } from "./checks.ts";
import { conflictLines, reviewLines } from "./review.ts";

/**
 * All that a person needs to decide. A permission's command, edit or input is never cut short.
 *
 * @param isReplyAbove Whether the agent's last reply has just been shown whole. A spec or a plan is that reply.
 */
export async function approvalLines(seam: Seam, run: Run, approval: Approval, isReplyAbove = false): Promise<string[]> {
  if (approval.kind === "permission") {
    const asker = run.phase === "review" ? "The reviewer" : "The agent";
    const heading = approval.command ? `${asker} wants to run:` : `${asker} asks: ${printableLine(approval.title)}`;
    const explanation = approval.explanation
      ? printableLines(`It says: ${approval.explanation}`).map((line) => dim(line))
      : [];
    return [yellow(bold(heading)), ...indent([...(await requestLines(seam, run, approval)), ...explanation])];
  }
  if (approval.kind === "question") {
    return [
      ...printableLines(approval.title).map((line) => yellow(bold(line))),
      ...indent((approval.fields ?? []).flatMap(fieldLines)),
    ];
  }
  if (approval.kind === "trust") {
    const { files } = await seam.call("diff", { run: run.id });
    return [
      yellow(bold(`${printableLine(approval.title)}?`)),
      ...indent([...fileLines(files), ...warningLines(approval)]),
    ];
  }
  if (approval.kind !== "merge") {
    const isSplit = run.settings.workflow === "split";
    if (isReplyAbove && !isSplit) return [yellow(bold(`The agent's ${approval.kind} is above.`))];
    const toLines = isSplit ? (await import("./subtasks.ts")).planLines : printableLines;
    return [
      yellow(bold(`The agent's ${approval.kind}:`)),
      ...indent(toLines(await documentOf(seam, run, approval.kind))),
    ];
  }
  const { files } = await seam.call("diff", { run: run.id, since: "push" });
  const headings = {
    merge: `Ready to merge into ${run.base}:`,
    open: `Ready for a pull request into ${run.base}:`,
    push: `Ready to push to ${pushTarget(run)}:`,
  };
  return [
    `${yellow(bold(printableLine(headings[deliveryOf(run)])))} ${changeSummary(approval.changes ?? run.changes)}`,
    ...indent([
      ...fileLines(files),
      ...(run.checks.length > 0 ? [] : [dim("No checks ran. `vibe init` proposes some.")]),
      ...checkLines(run),
      ...(run.review ? reviewLines(run.review) : []),
      ...messageLines(approval),
      ...warningLines(approval),
      ...conflictLines(await seam.call("conflicts", { run: run.id })),
    ]),
  ];
}

function fieldLines(field: QuestionField): string[] {
  const options = optionsOf(field).map(
    ({ label, description }, index) =>
      `${index + 1}  ${printableLine(label)}${description ? dim(`  ${printableLine(description)}`) : ""}`,
  );
  const hints = [
    field.type === "choices" && "Any number, with commas between.",
    options.length > 0 && field.other && "Or your own words.",
  ];
  return [
    ...printableLines(wordsOfField(field)),
    ...indent([...options, ...hints.flatMap((hint) => (hint ? dim(hint) : []))]),
  ];
}

export function warningLines(approval: Approval, rivals?: Run[]): string[] {
  return gateWarnings(approval, rivals).flatMap((text) => printableLines(text).map((line) => yellow(line)));
}

function messageLines({ commit_message: message }: Approval): string[] {
  return message ? printableLines(`Commit message: ${firstLine(message, 200)}`).map((line) => dim(line)) : [];
}

async function requestLines(seam: Seam, run: Run, approval: Approval): Promise<string[]> {
  const whole = (preview: string, file: string | undefined): Promise<string> => wholeText(seam, run.id, preview, file);
  const { command, patch, input, paths = [] } = approval;
  const lines = [
    ...(command ? printableLines(await whole(command, approval.command_file)) : []),
    ...(patch ? patchLines(await whole(patch, approval.patch_file)) : []),
  ];
  if (lines.length > 0) return lines;
  const inputText = await whole(JSON.stringify(input ?? {}, null, 2), approval.input_file);
  return [...paths.map(printableLine), ...(inputText === "{}" ? [] : printableLines(inputText))];
}

export function documentOf(seam: Seam, run: Run, kind: DocumentKind): Promise<string> {
  return wholeText(seam, run.id, run.documents[kind]?.text ?? "", run.documents[kind]?.text_file);
}

/** What an approval was about, in one phrase. It isn't printable yet. */
export function subjectOf(run: Run, approval: Approval): string {
  if (approval.kind === "merge") return describeDelivery(run);
  return isRequest(approval.kind) || approval.kind === "trust"
    ? (approval.command ?? approval.title)
    : `the ${approval.kind} of ${run.id}`;
}

/** What a yes at the run's merge gate does. */
export function describeDelivery(run: Run): string {
  const { id, base } = run;
  const phrases = {
    merge: `merge ${id} into ${base}`,
    open: `open ${id} as a pull request into ${base}`,
    push: `push ${id} to ${pushTarget(run)}`,
  };
  return phrases[deliveryOf(run)];
}
