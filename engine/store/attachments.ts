import { createHash } from "node:crypto";
import { readFileSync } from "node:fs";
import { basename, join } from "node:path";
import { z } from "zod";
import { VibeError } from "../contract/errors.ts";
import type { RunEvent } from "../contract/events.ts";
import { LIMITS } from "../contract/limits.ts";
import type { NewImage } from "../contract/operations.ts";
import type { Document, FileList } from "../contract/run.ts";
import type { StoredImage } from "../contract/values.ts";
import { startOf } from "../contract/wording.ts";
import { ifExists, isInside, realPathOf, writeWhole } from "../system/files.ts";
import type { RunFolder } from "./layout.ts";

const ENVELOPE_BYTES = 256;
const PREVIEW_CHARS = 4000;

/** Stores content for good, synced, under a name made from it. Gives the path from the project. */
export function saveAttachment(folder: RunFolder, extension: string, content: string | Buffer): string {
  const name = `${createHash("sha256").update(content).digest("hex").slice(0, 20)}.${extension}`;
  folder.makeFolder(folder.attachments);
  writeWhole(join(folder.attachments, name), content);
  return folder.store.relative(join(folder.attachments, name));
}

export function saveImages(folder: RunFolder, images: NewImage[] = []): StoredImage[] {
  return images.map(({ mime, base64 }) => ({
    mime,
    file: saveAttachment(folder, basename(mime), Buffer.from(base64, "base64")),
  }));
}

/** @param file As an event names it. Only its last part is used, so it can't lead out of the run's folder. */
export function readAttachment(folder: RunFolder, file: string): Buffer {
  const path = realPathOf(join(folder.attachments, basename(file)));
  const isOwn = /^[0-9a-f]{20}\.\w+$/.test(basename(file)) && isInside(folder.attachments, path);
  const content = isOwn ? ifExists(() => readFileSync(path)) : undefined;
  if (!content) throw new VibeError("not_found", `Run ${folder.id} has no attachment ${basename(file)}.`);
  return content;
}

/** The whole of a text that may have been cut to fit an event. */
export function wholeText(folder: RunFolder, preview: string, file: string | undefined): string {
  return file ? readAttachment(folder, file).toString() : preview;
}

/** The whole of a list that may have been cut to fit an event. */
export function wholeList(folder: RunFolder, { files, files_file }: FileList): string[] {
  return files_file ? z.array(z.string()).parse(JSON.parse(readAttachment(folder, files_file).toString())) : files;
}

/** Empty if there is no such document. */
export function documentText(folder: RunFolder, document: Document | null): string {
  return document ? wholeText(folder, document.text, document.text_file) : "";
}

/** Cuts an event's longest values to previews until it fits the limit. Each whole goes in `<field>_file`. */
export function fitEvent(folder: RunFolder, event: RunEvent): RunEvent {
  const fields: Record<string, unknown> = { ...event };
  const fits = (): boolean => bytesOf(fields) <= LIMITS.eventBytes - ENVELOPE_BYTES;
  if (fits()) return event;
  const names = Object.keys(fields).filter((name) => name === "input" || isCuttable(fields[name]));
  for (const name of names.toSorted((first, second) => bytesOf(fields[second]) - bytesOf(fields[first]))) {
    const value = fields[name];
    const text = typeof value === "string" ? value : JSON.stringify(value, null, 2);
    fields[`${name}_file`] = saveAttachment(folder, typeof value === "string" ? "txt" : "json", text);
    fields[name] = Array.isArray(value) ? firstItems(value) : startOf(text, PREVIEW_CHARS);
    if (fits()) break;
  }
  return fields as RunEvent;
}

function isCuttable(value: unknown): boolean {
  return typeof value === "string" || Array.isArray(value);
}

function firstItems(items: unknown[]): unknown[] {
  let room = PREVIEW_CHARS * 4;
  return items.filter((item) => {
    room -= bytesOf(item);
    return room >= 0;
  });
}

function bytesOf(value: unknown): number {
  return Buffer.byteLength(JSON.stringify(value ?? null));
}
