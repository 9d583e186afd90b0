import { window } from "vscode";
import { answersTo, type ActionId } from "../../../engine/contract/actions.ts";
import { evidenceOf } from "../../../engine/contract/evidence.ts";
import { pushTarget } from "../../../engine/contract/forge-wording.ts";
import { whyOnlyShown, whyUnanswerable } from "../../../engine/contract/later.ts";
import { deliveryOf } from "../../../engine/contract/parts/published.ts";
import type { Approval, Run } from "../../../engine/contract/run.ts";
import { isRequest } from "../../../engine/contract/values.ts";
import { gateWarnings } from "../../../engine/contract/warnings.ts";
import { count, firstLine } from "../../../engine/contract/wording.ts";
import type { Documents } from "./documents.ts";
import { forNotification, showError } from "./messages.ts";
import type { ProjectRun } from "./projects.ts";
import { openPullRequest } from "./pull-requests.ts";
import { answerQuestion } from "./questions.ts";

const MAX_COMMAND_CHARS = 200;

/** The answers that ask for more than a yes. */
const WAYS_TO_AGREE: Partial<Record<ActionId, typeof approve>> = {
  answer: answerQuestion,
  pull_request: openPullRequest,
};

/** Raises each approval once, and takes its answer. An answer names its approval, so a stale one is refused. */
export class Approvals {
  readonly #documents: Documents;
  readonly #raised = new Set<string>();

  constructor(documents: Documents) {
    this.#documents = documents;
  }

  raiseNew(runs: ProjectRun[]): void {
    for (const target of runs) {
      for (const approval of target.run.approvals) {
        const key = `${target.run.uuid} ${approval.id}`;
        if (!this.#raised.has(key)) this.#ask(target, approval, false).catch(showError);
        this.#raised.add(key);
      }
    }
  }

  /** From a list, whose row is too short to show what a permission or a stranger's code would do. */
  async approve(target: ProjectRun): Promise<void> {
    const [approval] = target.run.approvals;
    if (!approval) return;
    if (mustBeRead(approval)) await this.#ask(target, approval, false);
    else await approve(target, approval);
  }

  async reject(target: ProjectRun): Promise<void> {
    const [approval] = target.run.approvals;
    if (approval) await reject(target, approval);
  }

  /** A permission or a stranger's code can be approved only once the whole of it is on the screen. */
  async #ask(target: ProjectRun, approval: Approval, isOpened: boolean): Promise<void> {
    const question = questionOf(target.run, approval);
    const why = whyOnlyShown(target.run) ?? whyUnanswerable(approval);
    if (why) return void window.showInformationMessage(forNotification(`${question} ${why}`));
    const isQuestion = approval.kind === "question";
    const isWhole = isQuestion || fitsNotification(approval);
    const canApprove = isOpened || isWhole || !mustBeRead(approval);
    const show = approval.kind === "merge" || approval.kind === "trust" ? "Show Diff" : "Read It";
    const [yes, no] = answersTo(target.run, approval);
    const choices = [canApprove && yes?.label, !isOpened && !isWhole && show, no?.label];
    const buttons = choices.filter((label) => typeof label === "string");
    const choice = await window.showInformationMessage(forNotification(question), ...buttons);
    if (choice === undefined) return;
    if (choice === yes?.label) await (WAYS_TO_AGREE[yes.id] ?? approve)(target, approval);
    if (choice === no?.label) await reject(target, approval);
    if (choice !== show) return;
    await this.#documents.showApproval(target, approval);
    await this.#ask(target, approval, true);
  }
}

async function approve({ project, run }: ProjectRun, { id: approval }: Approval): Promise<void> {
  await project.client.call("approve", { run: run.id, approval });
}

async function reject({ project, run }: ProjectRun, { id: approval, kind }: Approval): Promise<void> {
  // No agent has started that could be given a reason.
  if (kind === "trust") {
    await project.client.call("reject", { run: run.id, approval });
    return;
  }
  const reason = await window.showInputBox({
    title: `Reject ${run.id}`,
    placeHolder: "What should the agent do instead?",
    prompt: isRequest(kind) ? "A reason is optional." : "With no reason, the run pauses.",
    ignoreFocusOut: true,
  });
  if (reason !== undefined) await project.client.call("reject", { run: run.id, approval, reason });
}

function mustBeRead({ kind }: Approval): boolean {
  return kind === "permission" || kind === "trust";
}

function fitsNotification({ command, command_file, patch }: Approval): boolean {
  if (!command || command_file || patch) return false;
  return command.length <= MAX_COMMAND_CHARS && forNotification(command) === command;
}

function questionOf(run: Run, approval: Approval): string {
  const name = `${run.id} “${firstLine(run.title, 60)}”`;
  if (approval.kind === "permission") {
    if (fitsNotification(approval)) return `${name} wants to run: ${approval.command}`;
    return approval.command ? `${name} wants to run a command.` : `${name} asks: ${firstLine(approval.title)}`;
  }
  if (approval.kind === "question" || whyUnanswerable(approval)) return `${name} asks: ${firstLine(approval.title)}`;
  if (approval.kind === "trust") return [`${name}: ${approval.title}?`, ...gateWarnings(approval)].join(" ");
  if (approval.kind !== "merge") return `${name} has a ${approval.kind} for you to read.`;
  const { files, additions, deletions } = approval.changes ?? run.changes;
  const passed = run.checks.filter((check) => check.passed).length;
  const checks = run.checks.length === 0 ? "no checks" : `${passed} of ${count(run.checks.length, "check")} passed`;
  const delivery = {
    merge: `Merge ${name} into ${run.base}`,
    open: `Open ${name} as a pull request into ${run.base}`,
    push: `Push ${name} to ${pushTarget(run)}`,
  }[deliveryOf(run)];
  const question = `${delivery}? ${count(files, "file")} (+${additions} −${deletions}), ${checks}.`;
  const evidence = evidenceOf(run).flatMap(({ tone, text }) => (tone === "pending" ? [] : `${text}.`));
  return [question, ...[...evidence, ...gateWarnings(approval)].map((text) => firstLine(text, 300))].join(" ");
}
