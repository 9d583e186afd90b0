// What Windows says of processes, as 64-bit Windows lays it out.
import { win32 } from "node:path";
import type { ProcessEntry } from "../operating-system.ts";

/** Offsets in a SYSTEM_PROCESS_INFORMATION. */
const FIELD = { next: 0, threads: 4, created: 32, pid: 80, parent: 88 };
/** A FILETIME counts tenths of a microsecond from 1601. */
const TICKS_PER_MS = 10_000n;
const MS_BEFORE_1970 = 11_644_473_600_000;

export type ProcessRecord = Pick<ProcessEntry, "pid" | "parent" | "started" | "startedAt">;

/** The live processes in a chain of SYSTEM_PROCESS_INFORMATION. */
export function parseProcessRecords(chain: Buffer): ProcessRecord[] {
  const records = new Map<number, { parent: number; created: bigint }>();
  for (let at = 0, next = -1; next !== 0; at += next) {
    next = chain.readUInt32LE(at + FIELD.next);
    const pid = chain.readUInt32LE(at + FIELD.pid);
    // One that has ended stays, with no thread, while any other has a handle to it.
    if (pid === 0 || chain.readUInt32LE(at + FIELD.threads) === 0) continue;
    records.set(pid, {
      parent: chain.readUInt32LE(at + FIELD.parent),
      created: chain.readBigInt64LE(at + FIELD.created),
    });
  }
  return [...records].map(([pid, { parent, created }]) => {
    // An orphan keeps its parent's pid, and a later process can have that.
    const isOrphan = (records.get(parent)?.created ?? created + 1n) > created;
    const startedAt = Number(created / TICKS_PER_MS) - MS_BEFORE_1970;
    return { pid, parent: isOrphan ? 0 : parent, started: String(created), startedAt };
  });
}

/** The pids in a JOBOBJECT_BASIC_PROCESS_ID_LIST. */
export function parseJobPids(list: Buffer): number[] {
  return Array.from({ length: list.readUInt32LE(4) }, (_, index) => list.readUInt32LE(8 + 8 * index));
}

/** @param block Variables, each ended by a null, up to an empty one. */
export function valueInBlock(block: string, variable: string): string | undefined {
  const prefix = `${variable.toUpperCase()}=`;
  const entries = block.split("\0\0", 1)[0]?.split("\0");
  return entries?.find((entry) => entry.slice(0, prefix.length).toUpperCase() === prefix)?.slice(prefix.length);
}

/** Splits it as a C program does. The first word is the program's bare name, as it would have been typed. */
export function wordsOfCommandLine(line: string): string[] {
  const [, program = "", rest = ""] = /^\s*("[^"]*"?|\S*)([^]*)$/.exec(line) ?? [];
  const words = rest.match(/(?:\\[\\"]|"(?:\\[\\"]|[^"])*"?|\S)+/g) ?? [];
  // Backslashes are special only before a quote: each two make one, and one more makes the quote plain.
  const unquote = (word: string): string =>
    word.replace(/(\\*)"/g, (_, { length }: string) => "\\".repeat(Math.floor(length / 2)) + (length % 2 ? '"' : ""));
  return [win32.basename(program.replaceAll('"', "")).replace(/\.exe$/i, ""), ...words.map(unquote)];
}
