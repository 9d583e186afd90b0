import { VibeError } from "../contract/errors.ts";
import type { ChangedFile } from "../contract/operations.ts";
import type { Run } from "../contract/run.ts";
import type { Seam } from "../contract/seam.ts";
import { describeStatus } from "../contract/status.ts";
import { listNames, startOf } from "../contract/wording.ts";

/** Agents cut or refuse a longer answer. */
const PAGE_CHARS = 30_000;
/** Up to the next file. No line of the encoded data has a space, and every line of a text's hunk has a prefix. */
const BINARY_PATCH = /(?<=\n)GIT binary patch\n[^]*?(?=diff --git |$)/g;

export function summaryOf(run: Run): object {
  const { id, title, status, agent, base, branch, worktree, changes, updated_at } = run;
  return { id, title, status, state: describeStatus(run), agent, base, branch, worktree, changes, updated_at };
}

export function standingOf(run: Run): string {
  const facts = { State: describeStatus(run), Why: run.reason, Agent: run.agent, Worktree: run.worktree };
  const lines = Object.entries(facts).flatMap(([name, value]) => (value ? `- ${name}: ${value}` : []));
  return [`# Run ${run.id}: ${run.title}`, "", ...lines].join("\n");
}

export async function diffText(seam: Seam, run: string, path: string | undefined): Promise<string> {
  const { from, to, files } = await seam.call("diff", { run });
  if (!from || !to || files.length === 0) return `Run ${run} has changed nothing.`;
  if (path === undefined) {
    const patch = Buffer.from((await seam.call("patch", { run })).base64, "base64").toString();
    return [...files.map(lineOf), "", patch.replace(BINARY_PATCH, "Binary files differ\n")].join("\n");
  }
  const file = files.find((changed) => changed.path === path);
  if (!file) {
    const changed = listNames(files.map((other) => other.path));
    throw new VibeError("not_found", `Run ${run} doesn't change ${path}. It changes ${changed}.`);
  }
  const { patch } = await seam.call("fileDiff", { from, to, path, old_path: file.old_path });
  return `${lineOf(file)}\n\n${patch ?? "This file's diff is over 1 MiB. Leave out the path to page through it."}`;
}

function lineOf({ status, path, binary, additions, deletions }: ChangedFile): string {
  return `${status} ${path} (${binary ? "binary" : `+${additions} -${deletions}`})`;
}

export function pageOf(text: string, offset: number): string {
  if (offset >= text.length) {
    throw new VibeError("invalid_input", `The text has only ${text.length} characters. Give a smaller offset.`);
  }
  const page = startOf(text.slice(offset), PAGE_CHARS);
  const next = offset + page.length;
  return next < text.length ? `${page}\n[Cut, of ${text.length} characters. Call again with offset ${next}.]` : page;
}
