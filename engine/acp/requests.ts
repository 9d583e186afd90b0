// What an agent asks in the middle of its turn, put to the editor.
import {
  methods,
  type CreateElicitationRequest,
  type RequestPermissionRequest,
  type ElicitationPropertySchema,
  type ElicitationSchema,
  type PermissionOption,
  type PermissionOptionKind,
} from "@agentclientprotocol/sdk";
import { answersTo, type ActionId } from "../contract/actions.ts";
import { proposedPrefix } from "../contract/command-prefix.ts";
import type { Answers, QuestionField } from "../contract/questions.ts";
import type { Approval, Run } from "../contract/run.ts";
import type { Seam } from "../contract/seam.ts";
import { wholeText } from "../contract/whole-text.ts";
import { revealHidden } from "../contract/wording.ts";
import { fenced, paragraphs, plain } from "./markdown.ts";
import type { Drive, Editor } from "./ports.ts";
import { describeTool, textContent, toolCallId } from "./tool-details.ts";

const OPTION_KINDS: Partial<Record<ActionId, PermissionOptionKind>> = {
  approve: "allow_once",
  reject: "reject_once",
  always_allow: "allow_always",
  allow_similar: "allow_always",
};

export interface Asking {
  sessionId: string;
  editor: Editor;
  seam: Pick<Seam, "call">;
  drive: Drive;
  root: string;
}

/**
 * Asks, and gives the run the answer. Undefined if the editor gave none, or can't ask such a thing.
 *
 * @param withdrawn Takes the request back.
 */
export async function putToEditor(
  asking: Asking,
  run: Run,
  approval: Approval,
  withdrawn: AbortSignal,
): Promise<Run | undefined> {
  const { sessionId, editor, seam, drive, root } = asking;
  const target = { run: run.id, approval: approval.id };
  const options = { cancellationSignal: withdrawn, stopWaitingOnCancel: true };
  if (approval.kind === "question") {
    if (!editor.capabilities.elicitation?.form) return undefined;
    const { title: message, fields = [] } = approval;
    const form: CreateElicitationRequest = { mode: "form", sessionId, message, requestedSchema: formOf(fields) };
    const reply = await editor.client.request(methods.client.elicitation.create, form, options).catch(() => undefined);
    if (reply?.action === "decline") return drive("reject", target);
    if (reply?.action !== "accept") return undefined;
    return drive("answer", { ...target, answers: answersOf(fields, Object(reply.content)) });
  }
  const toolCall = {
    toolCallId: toolCallId(run.id, approval.call ?? approval.id),
    title: revealHidden(approval.command ?? approval.title),
    ...describeTool(approval, run.worktree ?? root),
    content: [textContent(await describeRequest(seam, run, approval))],
  };
  const request: RequestPermissionRequest = { sessionId, toolCall, options: permissionOptions(run, approval) };
  const reply = await editor.client
    .request(methods.client.session.requestPermission, request, options)
    .catch(() => undefined);
  const chosen = reply?.outcome?.outcome === "selected" ? reply.outcome.optionId : undefined;
  if (!request.options.some(({ optionId }) => optionId === chosen)) return undefined;
  if (chosen === "reject") return drive("reject", target);
  const prefix = chosen === "allow_similar" ? proposedPrefix(approval.command ?? "") : undefined;
  return drive("approve", { ...target, always: chosen === "always_allow", prefix });
}

/** A command, an edit or an input is never cut short. */
export async function describeRequest(seam: Pick<Seam, "call">, run: Run, approval: Approval): Promise<string> {
  const { command, command_file, patch, patch_file, input, input_file, explanation } = approval;
  const quote = async (preview: string, file: string | undefined, language: string): Promise<string> =>
    fenced(revealHidden(await wholeText(seam, run.id, preview, file)), language);
  return paragraphs([
    command && (await quote(command, command_file, "sh")),
    patch && (await quote(patch, patch_file, "diff")),
    !command && !patch && (await quote(JSON.stringify(input ?? {}, null, 2), input_file, "json")),
    explanation && plain(`It says: ${explanation}`),
  ]);
}

/** Allowing once comes first, which is what a client that approves everything takes. */
export function permissionOptions(run: Run, approval: Approval): PermissionOption[] {
  const prefix = proposedPrefix(approval.command ?? "");
  return answersTo(run, approval).flatMap(({ id, label }) => {
    const kind = OPTION_KINDS[id];
    if (!kind || (id === "allow_similar" && !prefix)) return [];
    return { optionId: id, kind, name: id === "allow_similar" ? `Always allow "${prefix} …"` : label };
  });
}

export function formOf(fields: QuestionField[]): ElicitationSchema {
  const properties = fields.flatMap((field): [string, ElicitationPropertySchema][] => [
    [field.name, propertyOf(field)],
    ...(field.other ? [[field.other, { type: "string", title: "Or in your own words" }] as [string, never]] : []),
  ]);
  const required = fields.filter((field) => field.required && !field.other).map(({ name }) => name);
  return { type: "object", properties: Object.fromEntries(properties), required };
}

function propertyOf({ type, title, description, options }: QuestionField): ElicitationPropertySchema {
  const choices = options.map((option) => ({
    const: option.value,
    title: option.label,
    description: option.description,
  }));
  if (type === "choice") return { type: "string", title, description, oneOf: choices };
  if (type === "choices") return { type: "array", title, description, items: { anyOf: choices } };
  return { type: type === "text" ? "string" : type, title, description };
}

/** A person's own words stand in for a single choice, and go beside several. */
export function answersOf(fields: QuestionField[], content: Record<string, unknown>): Answers {
  const given = (key = ""): string[] =>
    Object.hasOwn(content, key) ? [content[key] ?? []].flat().map(String).filter(Boolean) : [];
  return fields.map(({ name, other, type }) => {
    const own = other ? given(other) : [];
    return type === "choices" || own.length === 0 ? [...given(name), ...own] : own;
  });
}
