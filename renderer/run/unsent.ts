// What the user wrote for a run and can no longer send from where they wrote it, because the run moved on elsewhere.
import type { LineComment, NewImage } from "../../engine/contract/operations.ts";
import { hasEnded, type Run } from "../../engine/contract/run.ts";
import { DocumentKind } from "../../engine/contract/values.ts";
import type { FieldEdit } from "../state/edits.ts";

export interface Unsent {
  /** A sentence that says what it is. */
  about: string;
  text: string;
  images: NewImage[];
  /** Where it is saved, under the run's UUID. */
  keys: string[];
}

/** @param saved All that is saved for the run. */
export function unsentOf(run: Run, saved: Record<string, unknown>): Unsent[] {
  const found: Unsent[] = [];
  const editKeys = Object.keys(saved).filter((key) => key.startsWith("edit/"));
  if (editKeys.length > 0) {
    const mine = (field: string): unknown => (saved[`edit/${field}`] as FieldEdit | undefined)?.mine;
    const fields = editKeys.map((key) => key.slice("edit/".length)).join(", ");
    const about = `The draft went on without your unsaved edit of its ${fields}.`;
    found.push({
      about,
      text: (mine("prompt") ?? "") as string,
      images: (mine("images") ?? []) as NewImage[],
      keys: editKeys,
    });
  }
  for (const kind of DocumentKind.options) {
    const edit = saved[`${kind}/edit`] as { text: string } | null | undefined;
    if (edit && (run.documents[kind]?.status === "approved" || run.status === "done")) {
      found.push({
        about: `The run went on without your edit of the ${kind}.`,
        text: edit.text,
        images: [],
        keys: [`${kind}/edit`],
      });
    }
  }
  const comments = ((saved.comments ?? []) as LineComment[]).filter(({ text }) => text.trim() !== "");
  const texts = [
    saved["follow-up"],
    saved.reason,
    saved.denial,
    ...comments.map(({ path, line, text }) => `${path}:${line}: ${text}`),
  ];
  const text = texts.filter((part) => typeof part === "string" && part.trim() !== "").join("\n\n");
  const images = (saved["follow-up-images"] ?? []) as NewImage[];
  if (hasEnded(run) && (text || images.length > 0)) {
    const keys = ["follow-up", "follow-up-images", "reason", "denial", "comments"];
    found.push({ about: "The run ended before you sent this.", text, images, keys });
  }
  return found;
}
