// Which of the things that a sandbox stops are worth a line in the timeline.
import { existsSync, mkdirSync, readdirSync, writeFileSync } from "node:fs";
import { dirname, isAbsolute, join, normalize } from "node:path";
import type { NewEvent } from "../../../contract/events.ts";
import { LIMITS } from "../../../contract/limits.ts";
import { Address } from "../../../contract/sandbox.ts";
import { fileNameFor } from "../../../store/known-projects.ts";
import { isInside } from "../../../system/files.ts";
import type { Blocked } from "./messages.ts";
import type { View } from "./view.ts";

/** Linux gives a system call and its path, and macOS the name of a rule. */
const WRITE = /(?:^deny (\w+)|deny\(\d+\) file-write\S*) (\/.*)$/;
/** Nothing misses these. An agent may try a bubblewrap of its own, and git touches the borrowed objects that it uses. */
const NOISE =
  /^\/(dev|proc|sys|newroot|oldroot|$)(\/|$)|\/__pycache__(\/|$)|\/objects\/([\da-f]{2}\/[\da-f]+|pack\/pack-[\w.]+)$/;
/** Only a cache is offered with one click, since what is written elsewhere may be run outside. */
const CACHE = /^((?:\/[\w.@+-]+)*?\/(?:\.?caches?\/[\w.@+-]+|[\w.@+-]*[\w-]caches?))(\/|$)/i;

/** The path that a line of the library's report says could not be written. */
export function blockedWriteIn(line: string, { readable, links }: View): string | undefined {
  const [, call, path] = WRITE.exec(line) ?? [];
  if (!path || NOISE.test(path)) return undefined;
  // The porter makes these.
  if (Object.keys(links).some((link) => isAbsolute(link) && isInside(path, link))) return undefined;
  // The library reports each try, even `mkdir -p` of a folder that is there, and doesn't know that /tmp is the sandbox's own.
  if (call?.startsWith("mkdir") && existsSync(path)) return undefined;
  const isScratch = call && isInside("/tmp", path) && !readable.some((folder) => isInside(folder, path));
  return isScratch && (dirname(path) === "/tmp" || !existsSync(dirname(path))) ? undefined : path;
}

/**
 * Undefined if the run has been told of it, or of too many.
 *
 * @param folder Has a file for each that was told, whichever host told it.
 */
export function newsOf({ kind, target }: Blocked, folder: string): NewEvent | undefined {
  const cache = kind === "write" ? CACHE.exec(normalize(target))?.[1] : undefined;
  const told = join(folder, kind);
  const mark = fileNameFor(cache ?? target);
  mkdirSync(told, { recursive: true });
  const marks = readdirSync(told);
  if (marks.includes(mark) || marks.length >= LIMITS.sandboxReports) return undefined;
  writeFileSync(join(told, mark), "");
  const allow = kind === "write" ? cache : Address.safeParse(target).data;
  const is_last = marks.length + 1 === LIMITS.sandboxReports || undefined;
  return { type: "sandbox_blocked", kind, target: target.slice(0, LIMITS.entryChars), allow, is_last };
}
