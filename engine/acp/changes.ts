import type { SessionUpdate, ToolCallContent } from "@agentclientprotocol/sdk";
import { randomUUID } from "node:crypto";
import { join } from "node:path";
import { messageOf } from "../contract/errors.ts";
import { describeContent } from "../contract/file-wording.ts";
import type { ChangedFile, Diff } from "../contract/operations.ts";
import type { Run } from "../contract/run.ts";
import type { Seam } from "../contract/seam.ts";
import { count } from "../contract/wording.ts";
import { code, plain } from "./markdown.ts";
import { textContent } from "./tool-details.ts";

/** Of one showing of a change. It is one message, which clients limit. */
export const SHOWN = { files: 100, chars: 4_000_000 };

/** A change as one tool call. Editors compare whole files, which the log lacks, so they are read from git. */
export async function changeAsCall(
  seam: Pick<Seam, "call">,
  run: Run,
  { from, to, files }: Diff,
  root: string,
): Promise<SessionUpdate[]> {
  if (!from || !to || files.length === 0) return [];
  const content: ToolCallContent[] = [];
  let chars = 0;
  for (const file of files.slice(0, SHOWN.files)) {
    const shown = await compare(seam, file, [from, to], run.worktree ?? root).catch((error: unknown) =>
      textContent(`${code(file.path)}: ${plain(messageOf(error))}`),
    );
    chars += shown.type === "diff" ? (shown.oldText?.length ?? 0) + shown.newText.length : 0;
    if (chars > SHOWN.chars) break;
    content.push(shown);
  }
  const rest = files.length - content.length;
  if (rest > 0) content.push(textContent(`Not shown: ${count(rest, "file")}. ${code(`vibe diff ${run.id}`)} has all.`));
  const title = `The change of ${run.id}: ${count(files.length, "file")}`;
  return [{ sessionUpdate: "tool_call", toolCallId: randomUUID(), title, kind: "edit", status: "completed", content }];
}

async function compare(
  seam: Pick<Seam, "call">,
  { path, old_path = path, status }: ChangedFile,
  [from, to]: [string, string],
  folder: string,
): Promise<ToolCallContent> {
  const [before, after] = await Promise.all([
    status === "added" ? undefined : seam.call("contentAt", { side: from, path: old_path }),
    status === "deleted" ? undefined : seam.call("contentAt", { side: to, path }),
  ]);
  const other = [after, before].find((side) => side && side.kind !== "text");
  if (other) return textContent(`${code(path)}: ${plain(describeContent(other))}`);
  return {
    type: "diff",
    path: join(folder, path),
    oldText: before?.kind === "text" ? before.text : null,
    newText: after?.kind === "text" ? after.text : "",
  };
}
