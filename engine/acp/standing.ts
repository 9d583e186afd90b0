// Where a run stands when a turn ends: all that a person needs to decide, and the commands that decide it.
import type { SessionUpdate } from "@agentclientprotocol/sdk";
import { randomUUID } from "node:crypto";
import { actionsOf, questionOf, type ActionId } from "../contract/actions.ts";
import { evidenceOf, remarkOn } from "../contract/evidence.ts";
import { describeUnpushed, despiteChecksForm, mergePullRequestForm } from "../contract/forms.ts";
import type { ChangedFile, Diff } from "../contract/operations.ts";
import { deliveryOf } from "../contract/parts/published.ts";
import { optionsOf, wordsOfField } from "../contract/questions.ts";
import { withCommand } from "../contract/remedies.ts";
import type { Approval, Run } from "../contract/run.ts";
import type { Seam } from "../contract/seam.ts";
import { describeStatus } from "../contract/status.ts";
import { describeVerdict } from "../contract/timeline/rows.ts";
import { gateWarnings } from "../contract/warnings.ts";
import { wholeText } from "../contract/whole-text.ts";
import { count, firstLine, listNames } from "../contract/wording.ts";
import { changeAsCall, SHOWN } from "./changes.ts";
import { offersOf } from "./commands.ts";
import { bullets, code, paragraphs, plain } from "./markdown.ts";
import { describeRequest } from "./requests.ts";
import { remark } from "./transcript.ts";

type Reader = Pick<Seam, "call">;

/** What a yes would be a yes to. */
export interface Subject {
  /** Differs whenever anything that a person is to judge does. */
  key: string;
  diff?: Diff;
}

export async function subjectOf(seam: Reader, run: Run): Promise<Subject> {
  const [approval] = run.approvals;
  const isOnChange = approval
    ? approval.kind === "merge" || approval.kind === "trust"
    : offersOf(run).some(({ command }) => command.isYes);
  const since = approval?.kind === "merge" && deliveryOf(run) === "push" ? "push" : "base";
  const diff = isOnChange ? await seam.call("diff", { run: run.id, since }) : undefined;
  const checks = run.checks.map(({ command, passed }) => [command, passed]);
  const facts = [run.uuid, approval?.id, run.head, run.pull_request?.commit, diff?.from, diff?.to, checks];
  return { key: JSON.stringify(facts), diff };
}

export function headlineOf(run: Run): string {
  return `**${run.id} · ${plain(describeStatus(run))}**`;
}

/** @param saysWhy Whether to give the reason for a stop, which the transcript has if it has just come to that. */
export async function standingOf(
  seam: Reader,
  run: Run,
  { diff }: Subject,
  { root, saysWhy }: { root: string; saysWhy: boolean },
): Promise<SessionUpdate[]> {
  const [approval] = run.approvals;
  const text = paragraphs([
    headlineOf(run),
    saysWhy && run.reason && plain(withCommand({ message: run.reason, remedy: run.remedy })),
    approval && (await describeApproval(seam, run, approval)),
    ...(diff ? await describeChange(seam, run, diff) : []),
    approval && approval.kind !== "question" && plain(questionOf(run, approval)),
    bullets(waysOn(run)),
  ]);
  return [...(diff ? await changeAsCall(seam, run, diff, root) : []), remark(randomUUID(), text)];
}

async function describeApproval(seam: Reader, run: Run, approval: Approval): Promise<string | undefined> {
  const { kind, title, fields = [] } = approval;
  if (kind === "permission") return describeRequest(seam, run, approval);
  if (kind === "spec" || kind === "plan")
    return wholeText(seam, run.id, run.documents[kind]?.text ?? "", run.documents[kind]?.text_file);
  if (kind !== "question") return kind === "merge" ? undefined : plain(title);
  const asked = fields.flatMap((field) => [
    plain(wordsOfField(field)),
    optionsOf(field)
      .map(({ label, description }, index) => `${index + 1}. ${plain([label, description].filter(Boolean).join(": "))}`)
      .join("\n"),
  ]);
  return paragraphs([title !== firstLine(title) && plain(title), ...asked]);
}

async function describeChange(seam: Reader, run: Run, { files }: Diff): Promise<string[]> {
  const [approval] = run.approvals;
  const rest = files.length - SHOWN.files;
  const listed = [
    ...files.slice(0, SHOWN.files).map(describeFile),
    ...(rest > 0 ? [`and ${count(rest, "more file")}`] : []),
  ];
  if (approval?.kind === "trust")
    return [bullets(listed), ...(await warningsAt(seam, run, approval, [])).map(asWarning)];
  const ids = actionsOf(run).map(({ id }) => id);
  const [conflicts, race, preview] = await Promise.all([
    seam.call("conflicts", { run: run.id }),
    seam.call("compare", { task: run.task }),
    ids.includes("pull_request") ? seam.call("prPreview", { run: run.id }).catch(() => undefined) : undefined,
  ]);
  const checks = run.checks.map((check) =>
    [check.passed ? "✓" : check.passed === null ? "…" : "✗", code(check.command), plain(remarkOn(check, run.base))]
      .join(" ")
      .trim(),
  );
  const unpushed = preview && describeUnpushed(preview);
  const warnings = [
    ...(approval ? await warningsAt(seam, run, approval, race) : []),
    ...conflicts.map(({ other, files: paths }) => `It conflicts with ${other} in ${listNames(paths)}.`),
    ...(ids.includes("despite_checks") ? [despiteChecksForm(run).detail] : []),
    ...(ids.includes("merge_pull_request") ? [mergePullRequestForm(run).detail] : []),
    ...(unpushed ? [`As a pull request: ${unpushed}`] : []),
  ];
  return [
    bullets([
      ...listed,
      ...(run.settings.checks.length > 0 ? checks : ["No checks ran. `vibe init` proposes some."]),
      ...evidenceOf(run).map(({ text }) => plain(text)),
      ...(run.review ? [describeVerdict(run.review)] : []),
      ...(approval?.commit_message ? [`Commit message: ${plain(firstLine(approval.commit_message, 200))}`] : []),
    ]),
    ...warnings.map(asWarning),
    run.worktree ? `The files are in ${code(run.worktree)}, and not yet in the folder that you have open.` : "",
  ];
}

async function warningsAt(seam: Reader, run: Run, approval: Approval, race: Run[]): Promise<string[]> {
  const cautions = await wholeText(seam, run.id, JSON.stringify(approval.cautions ?? []), approval.cautions_file);
  return gateWarnings({ ...approval, cautions: JSON.parse(cautions) as string[] }, race);
}

function asWarning(text: string): string {
  return `**!** ${plain(text)}`;
}

function describeFile({ path, old_path, status, additions, deletions, binary, old_mode, mode }: ChangedFile): string {
  const how = old_path ? `renamed from ${code(old_path)}` : status;
  const modes = status === "modified" && old_mode !== mode ? `, mode ${old_mode} to ${mode}` : "";
  return `${code(path)} ${how}${modes}${binary ? "" : `, +${additions} −${deletions}`}`;
}

function waysOn(run: Run): string[] {
  const offers = offersOf(run);
  const actions = actionsOf(run);
  const has = (action: ActionId): boolean => actions.some(({ id }) => id === action);
  // Where a message could do either, it is a follow-up.
  const hasBoth = has("follow_up") && has("carry_on");
  return actions.flatMap(({ id, isWayOn, meaning }) => {
    const offer = isWayOn && offers.find(({ action }) => action.id === id);
    if (offer) return `\`/${offer.name}\` to ${plain(meaning)}`;
    if (id === "sign_in") return `${code(`vibe launch --run ${run.id} --sign-in`)} in a terminal to ${meaning}`;
    if (id === "follow_up" && (isWayOn || hasBoth)) return `Write a message to ${meaning}`;
    if (id !== "carry_on") return [];
    return `${hasBoth ? "Choose another workflow, and write" : "Write"} a message to ${meaning}`;
  });
}
