import { pendingApproval } from "../../contract/approvals.ts";
import { readPrefix, whyNotCovered } from "../../contract/command-prefix.ts";
import { requireAllowed } from "../../contract/decide.ts";
import { VibeError } from "../../contract/errors.ts";
import type { NewEvent } from "../../contract/events.ts";
import type { LineComment, Parsed } from "../../contract/operations.ts";
import { deliveryOf } from "../../contract/parts/published.ts";
import { readAnswers } from "../../contract/questions.ts";
import { pause } from "../../contract/transitions.ts";
import { isRequest } from "../../contract/values.ts";
import { firstLine } from "../../contract/wording.ts";
import { setAlwaysAllowed } from "../../store/allowed-commands.ts";
import { wholeText } from "../../store/attachments.ts";
import { checkPlan } from "../../tasks/subtasks.ts";
import type { CommandContext } from "../../workflows/work.ts";
import type { OwnerContext } from "./context.ts";

const NOT_TRUSTED = "Nothing has run on those commits. Resume to be asked again, or discard the run.";

export async function approve(context: OwnerContext, input: Parsed<"approve">): Promise<void> {
  const {
    project,
    workspace: { journal },
    by,
  } = context;
  const { approval: named = "" } = input;
  const { command, command_file, kind } = pendingApproval(journal.run, named);
  requireAllowed(journal.run, "approve");
  if (kind === "question") {
    const remedy = { action: "answer", target: journal.run.id } as const;
    throw new VibeError("invalid_input", `Run ${journal.run.id} asks a question, which a yes doesn't answer.`, {
      remedy,
    });
  }
  if (input.merge_here && (kind !== "merge" || deliveryOf(journal.run) === "push"))
    throw new VibeError("invalid_input", "Only a change at its merge gate that was never pushed can be merged here.");
  const edits: NewEvent[] = [];
  if (input.text !== undefined) {
    if (kind !== "spec" && kind !== "plan")
      throw new VibeError("invalid_input", "Only a spec or a plan can be approved with other text.");
    const plan = journal.run.settings.workflow === "split" && checkPlan(project, journal.run, input.text);
    if (plan && "problem" in plan)
      throw new VibeError("invalid_input", `${plan.problem} Change that, and approve it again.`);
    if (input.text.trim() !== journal.run.documents[kind]?.text.trim())
      edits.push({ type: "document_written", kind, by, text: input.text });
  }
  if (input.always || input.prefix) {
    if (command === undefined)
      throw new VibeError("invalid_input", "Only a command can always be allowed. Approve this once.");
    const whole = wholeText(journal.folder, command, command_file);
    const prefix = input.prefix && readPrefix(input.prefix);
    const problem = prefix !== undefined && whyNotCovered(prefix, whole);
    if (problem) throw new VibeError("invalid_input", problem);
    await setAlwaysAllowed(project, prefix ? "prefixes" : "commands", prefix ?? whole, true);
  }
  // The agent may have died, and the question lapsed, while that was written.
  const { id: approval } = pendingApproval(journal.run, named);
  const { comment = null } = input;
  await context.log(...edits, {
    type: "approval_resolved",
    approval,
    kind,
    approved: true,
    by,
    comment,
    commit_message: input.commit_message || undefined,
    merge_here: input.merge_here || undefined,
  });
}

export async function answer({ workspace, by, log }: CommandContext, input: Parsed<"answer">): Promise<void> {
  const { run } = workspace.journal;
  const { id: approval, kind, title, fields = [] } = pendingApproval(run, input.approval);
  if (kind !== "question")
    throw new VibeError("invalid_input", `Run ${run.id} asks for a yes or a no. Approve or reject it.`);
  const { content: answers, summary } = readAnswers(fields, input.answers);
  // A field's title is often just a heading, which says little without the question.
  const comment = summary && (summary.includes(title) ? summary : `${title}\n${summary}`);
  await log({ type: "approval_resolved", approval, kind, approved: true, by, comment: comment || null, answers });
}

export async function reject(
  { workspace: { journal }, by, log }: CommandContext,
  input: Parsed<"reject">,
): Promise<void> {
  const { run } = journal;
  const { id: approval, kind, title, command } = pendingApproval(run, input.approval);
  requireAllowed(run, "reject");
  const comment = withComments(input.reason?.trim() ?? "", input.comments);
  const resolved: NewEvent = {
    type: "approval_resolved",
    approval,
    kind,
    approved: false,
    by,
    comment: comment || null,
  };
  const message = { type: "message_queued", message: journal.nextId("m"), by } as const;
  if (isRequest(kind)) {
    const text = `Denied: ${firstLine(command ?? title, 200)}\nReason: ${comment}`;
    return comment ? log(resolved, { ...message, kind: "denial", text }) : log(resolved);
  }
  if (kind === "trust")
    return log(resolved, ...pause(run, "rejected", NOT_TRUSTED, undefined, "You didn't let this code run"));
  if (comment) return log(resolved, { ...message, kind: "rejection", text: comment });
  const reason =
    kind === "merge"
      ? "You rejected the change. Send the agent a message or edit the worktree, then resume. Or discard the run."
      : `You rejected the ${kind}. Send the agent a message, or resume to edit it yourself. Or discard the run.`;
  return log(resolved, ...pause(run, "rejected", reason));
}

export function withComments(text: string, comments: LineComment[] = []): string {
  return [text, ...comments.map(describeComment)].filter(Boolean).join("\n\n");
}

function describeComment({ path, line, side, code, text }: LineComment): string {
  return `${path}:${line}${side === "old" ? " (a line that you removed)" : ""}\n> ${code}\n${text.trim()}`;
}
