import type { ContentBlock, SessionUpdate, ToolCallContent, ToolCallStatus } from "@agentclientprotocol/sdk";
import type { Envelope, RunEvent } from "../contract/events.ts";
import type { Run } from "../contract/run.ts";
import type { Seam } from "../contract/seam.ts";
import { detailOf, markOf, wordsOf, type CallRow, type MessageRow, type Row } from "../contract/timeline/rows.ts";
import { Timeline } from "../contract/timeline/timeline.ts";
import type { StoredImage } from "../contract/values.ts";
import { wholeText } from "../contract/whole-text.ts";
import { describeFinding, revealHidden, withoutTerminalCodes } from "../contract/wording.ts";
import { bullets, code, fenced, paragraphs, plain } from "./markdown.ts";
import { VIEWER } from "./ports.ts";
import { describeTool, textContent, toolCallId } from "./tool-details.ts";

const STATUSES: Record<CallRow["state"], ToolCallStatus> = {
  running: "in_progress",
  passed: "completed",
  failed: "failed",
  expected: "completed",
  abandoned: "failed",
};

/** Vibe's own words. A client that ignores `messageId` joins all chunks, so they bring their own blank lines. */
export function remark(messageId: string, text: string): SessionUpdate {
  return { sessionUpdate: "agent_message_chunk", messageId, content: { type: "text", text: `\n\n${text}\n\n` } };
}

/** Turns one run's events into a session's updates, by way of the rows of its timeline. */
export class Transcript {
  readonly #timeline = new Timeline(VIEWER);
  readonly #seam: Pick<Seam, "call">;
  readonly #root: string;
  readonly #typed: string[];
  /** By call that is under way, its edits. An update replaces all of a call's content, so its end repeats them. */
  readonly #edits = new Map<string, ToolCallContent[]>();

  /** @param typed What the editor has sent, and so shows already. Each is taken out when its row comes. */
  constructor(seam: Pick<Seam, "call">, root: string, typed: string[] = []) {
    this.#seam = seam;
    this.#root = root;
    this.#typed = typed;
  }

  /** @param run As the event leaves it. */
  async add(envelope: Envelope, run: Run): Promise<SessionUpdate[]> {
    const updates = gaugesOf(envelope.event, run);
    for (const row of this.#timeline.add(envelope)) updates.push(...(await this.#draw(row, envelope.event, run)));
    return updates;
  }

  async #draw(row: Row, event: RunEvent, run: Run): Promise<SessionUpdate[]> {
    const messageId = `${run.id}-${row.key}`;
    switch (row.type) {
      case "text":
        return [{ sessionUpdate: "agent_message_chunk", messageId, content: { type: "text", text: row.text } }];
      case "thought":
      case "reply":
        return [{ sessionUpdate: "agent_thought_chunk", messageId, content: { type: "text", text: row.text } }];
      case "image":
        return [{ sessionUpdate: "agent_message_chunk", messageId, content: await this.#image(run, row.image) }];
      case "message":
        return (await this.#message(row, run)).map((content) => ({
          sessionUpdate: "user_message_chunk",
          messageId,
          content,
        }));
      case "call":
        return [await this.#call(row, event, run)];
      default:
        return [remark(messageId, paragraphs([`${markOf(row)} ${plain(wordsOf(row))}`, moreOf(row)]))];
    }
  }

  async #message({ text: preview, text_file, images = [] }: MessageRow, run: Run): Promise<ContentBlock[]> {
    const text = await wholeText(this.#seam, run.id, preview, text_file).catch(() => preview);
    const own = this.#typed.findIndex((typed) => typed.trim() === text.trim());
    if (own >= 0) {
      this.#typed.splice(own, 1);
      return [];
    }
    const pictures = await Promise.all(images.map((image) => this.#image(run, image)));
    return text.trim() ? [{ type: "text", text }, ...pictures] : pictures;
  }

  async #call(row: CallRow, event: RunEvent, run: Run): Promise<SessionUpdate> {
    const before = this.#edits.get(row.call);
    const details = event.type === "tool_called" || event.type === "tool_updated" ? event : undefined;
    const edits = details?.patch ? [textContent(fenced(details.patch, "diff"))] : (before ?? []);
    if (row.state === "running") this.#edits.set(row.call, edits);
    else this.#edits.delete(row.call);
    const images = await Promise.all((row.images ?? []).map((image) => this.#image(run, image)));
    const call = {
      toolCallId: toolCallId(run.id, row.call),
      title: revealHidden(wordsOf(row)),
      status: STATUSES[row.state],
      ...(row.source !== "tool" && { kind: "execute" as const }),
      ...(details && describeTool(details, run.worktree ?? this.#root)),
      content: [...edits, ...outputOf(event), ...images.map((content) => ({ type: "content" as const, content }))],
    };
    return before ? { sessionUpdate: "tool_call_update", ...call } : { sessionUpdate: "tool_call", ...call };
  }

  /** One whose file is gone must not keep a session from loading. */
  #image({ id }: Run, { file, mime }: StoredImage): Promise<ContentBlock> {
    return this.#seam.call("attachment", { run: id, file }).then(
      ({ base64 }): ContentBlock => ({ type: "image", mimeType: mime, data: base64 }),
      (): ContentBlock => ({ type: "text", text: "An image that can't be read" }),
    );
  }
}

function moreOf(row: Row): string | undefined {
  if (row.type === "review")
    return paragraphs([plain(row.summary), bullets(row.findings.map((finding) => plain(describeFinding(finding))))]);
  return row.type === "note" ? plain(detailOf(row) ?? "") : undefined;
}

function outputOf(event: RunEvent): ToolCallContent[] {
  if (!("preview" in event && "call" in event) || !event.preview.trim()) return [];
  const isCut = "output_chars" in event && event.output_chars > event.preview.length;
  const rest = isCut && `${code(`vibe trace ${event.run} ${event.call}`)} prints all of it.`;
  return [textContent(paragraphs([fenced(withoutTerminalCodes(event.preview)), rest]))];
}

/** What an editor shows beside the conversation. */
function gaugesOf({ type }: RunEvent, { todo, context, usage, title }: Run): SessionUpdate[] {
  if (type === "run_created" || type === "draft_edited") return [{ sessionUpdate: "session_info_update", title }];
  if (type === "agent_plan")
    return [{ sessionUpdate: "plan", entries: todo.map((entry) => ({ ...entry, priority: "medium" })) }];
  if ((type !== "context_reported" && type !== "usage_reported") || !context) return [];
  const cost = usage.cost !== null && usage.currency ? { amount: usage.cost, currency: usage.currency } : undefined;
  return [{ sessionUpdate: "usage_update", used: Math.round(context.used), size: Math.round(context.size), cost }];
}
