import { lstatSync, mkdirSync, readFileSync, realpathSync, statSync, type Stats } from "node:fs";
import { basename, dirname, isAbsolute, join, relative, sep } from "node:path";
import writeFileAtomic from "write-file-atomic";
import type { z } from "zod";
import { systemCode } from "../contract/errors.ts";
import { whenFree } from "./when-free.ts";

/** The result of a file operation, or undefined if the file isn't there. */
export function ifExists<Result>(operation: () => Result): Result | undefined {
  try {
    return operation();
  } catch (error) {
    if (systemCode(error) === "ENOENT" || systemCode(error) === "ENOTDIR") return undefined;
    throw error;
  }
}

/** Making an error takes several times as long as the look itself. */
const QUIETLY = { throwIfNoEntry: false };

/** Of what a path leads to. Undefined if nothing is there. */
export function statsOf(path: string): Stats | undefined {
  return ifExists(() => statSync(path, QUIETLY));
}

/** As `statsOf`, but of a link itself. */
export function linkStatsOf(path: string): Stats | undefined {
  return ifExists(() => lstatSync(path, QUIETLY));
}

/** Reads a file that Vibe wrote and can do without: one that is missing or damaged gives undefined. */
export function readRecord<Schema extends z.ZodType>(file: string, schema: Schema): z.output<Schema> | undefined {
  const text = ifExists(() => readFileSync(file, "utf8"));
  return text === undefined ? undefined : schema.safeParse(parseJson(text.replace(/^\uFEFF/, ""))).data;
}

/** Nobody can see part of it. It is on the disk when this returns, unless `fsync` is false. */
export function writeWhole(file: string, content: string | Buffer, options?: { mode?: number; fsync?: boolean }): void {
  whenFree(() => writeFileAtomic.sync(file, content, options));
}

/** Writes a file whole, unless it has that text already. Gives its path. */
export function ensureFile(file: string, text: string, mode = 0o600): string {
  if (ifExists(() => readFileSync(file, "utf8")) === text) return file;
  mkdirSync(dirname(file), { recursive: true });
  writeWhole(file, text, { mode });
  return file;
}

/** Undefined for text that isn't JSON. */
export function parseJson(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}

/** Compares the paths as written. Pass real paths where links matter. */
export function isInside(folder: string, path: string): boolean {
  const route = relative(folder, path);
  return route !== ".." && !route.startsWith(`..${sep}`) && !isAbsolute(route);
}

/** The real path of a file that may not exist yet. */
export function realPathOf(path: string): string {
  const parent = dirname(path);
  // On Windows even the top can be missing, as a drive that was unplugged is.
  return (
    ifExists(() => realpathSync.native(path)) ?? (parent === path ? path : join(realPathOf(parent), basename(path)))
  );
}

/** Text that changes whenever a file or folder does. Empty if there is none. */
export function stampOf(path: string): string {
  const stats = statsOf(path);
  return stats ? `${stats.ino}/${stats.size}/${stats.mtimeMs}` : "";
}

/** With forward slashes. Undefined for the top itself, and for a folder outside it. */
export function folderWithin(top: string, path: string): string | undefined {
  return (isInside(top, path) && relative(top, path).replaceAll(sep, "/")) || undefined;
}
