import { closeSync, openSync, readSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { VibeError } from "../contract/errors.ts";
import { LIMITS } from "../contract/limits.ts";
import type { Output } from "../contract/operations.ts";
import { isInside, realPathOf, statsOf } from "../system/files.ts";
import type { RunFolder } from "./layout.ts";

const TAIL_BYTES = 4096;

/** @param call A `CallId`. */
export function traceFile(folder: RunFolder, call: string): string {
  return join(folder.traces, `${call}.txt`);
}

/** Gives the file's path from the project. */
export function writeTrace(folder: RunFolder, call: string, output: string): string {
  folder.makeFolder(folder.traces);
  writeFileSync(traceFile(folder, call), output);
  return folder.store.relative(traceFile(folder, call));
}

/** The file that holds a call's output, once it is known to be inside the trace store. */
export function locateTrace(folder: RunFolder, call: string): { file: string; bytes: number } {
  const file = realPathOf(traceFile(folder, call));
  const stats = isInside(folder.traces, file) ? statsOf(file) : undefined;
  if (!stats?.isFile()) {
    throw new VibeError("not_found", `Run ${folder.id} has no output for ${call}, or it was pruned.`, {
      remedy: { action: "trace", target: folder.id },
    });
  }
  return { file, bytes: stats.size };
}

export function readTracePage(folder: RunFolder, call: string, offset: number | "tail"): Output<"output"> {
  const { file, bytes } = locateTrace(folder, call);
  if (offset === "tail") return { text: readTraceEnd(folder, call, TAIL_BYTES), next: null, total_bytes: bytes };
  const page = readBytes(file, offset, LIMITS.outputPageBytes);
  if (offset + page.length >= bytes) return { text: page.toString(), next: null, total_bytes: bytes };
  // End the page before its last character, which may be cut short.
  const whole = page.findLastIndex((byte) => (byte & 0xc0) !== 0x80);
  const length = whole > 0 ? whole : page.length;
  return { text: page.toString("utf8", 0, length), next: offset + length, total_bytes: bytes };
}

/** The end of a call's output, which is where a failure is explained. */
export function readTraceEnd(folder: RunFolder, call: string, maxBytes: number): string {
  const file = traceFile(folder, call);
  const start = Math.max(0, statSync(file).size - maxBytes);
  const text = readBytes(file, start, maxBytes).toString();
  return start > 0 ? `…${text}` : text;
}

function readBytes(file: string, offset: number, length: number): Buffer {
  const descriptor = openSync(file, "r");
  try {
    const buffer = Buffer.allocUnsafe(length);
    return buffer.subarray(0, readSync(descriptor, buffer, 0, length, offset));
  } finally {
    closeSync(descriptor);
  }
}
