import { randomUUID } from "node:crypto";
import {
  closeSync,
  fstatSync,
  ftruncateSync,
  linkSync,
  mkdirSync,
  openSync,
  readdirSync,
  rmSync,
  statSync,
  writeFileSync,
  writeSync,
} from "node:fs";
import { join } from "node:path";
import { z } from "zod";
import { systemCode } from "../contract/errors.ts";
import { startOf } from "../contract/wording.ts";
import { ifExists, readRecord } from "../system/files.ts";
import { livenessOf, ownIdentity, ProcessIdentity } from "../system/identity.ts";

/** A record with no `file` is from a Vibe that didn't name it. */
const Held = ProcessIdentity.extend({ file: z.string().optional() });
const GivenUp = z.object({ failure: z.string() });

/** Even at six bytes of JSON each, this many fit the one block that a claim's file already has. */
const FAILURE_CHARS = 600;

/** How making a hard link fails on FAT, exFAT and some network shares. On Windows it is EISDIR. */
const NO_LINKS = ["EPERM", "ENOTSUP", "ENOSYS", "EISDIR"];
const NOTE = ".making";

/** The sole right to something, until it is released or its holder dies. */
export interface Claim {
  /** Why the holder before this one gave up, if it said. */
  readonly lastFailure: string | undefined;
  /** @param failure Why this holder gives up. It can be recorded even when the disk is full. */
  release(failure?: string): void;
}

/**
 * Takes the claim kept in a folder, unless a live process holds it.
 *
 * Claims are numbered files, and the highest counts. If its holder is dead or has let go, whoever creates the next
 * number wins. Liveness decides, never age, so a suspended holder keeps its claim and a killed one loses it at once.
 *
 * @param despite A holder to treat as dead.
 */
export function tryClaim(folder: string, despite?: ProcessIdentity): Claim | undefined {
  const last = lastNumber(folder);
  const holder = liveHolder(folder, last) ?? holderToBe(folder, last);
  if (holder && JSON.stringify(holder) !== JSON.stringify(despite)) return undefined;

  const number = last + 1;
  const file = fileOf(folder, number);
  mkdirSync(folder, { recursive: true });
  if (!createRecord(file)) return undefined;
  // Winners delete lower numbers, so a slow contender can create one again that has long been superseded.
  if (lastNumber(folder) !== number) {
    rmSync(file, { force: true });
    return undefined;
  }
  const lastFailure = failureIn(folder, last);
  for (const older of numbers(folder)) if (older < number) rmSync(fileOf(folder, older), { force: true });
  return heldBy(file, lastFailure);
}

/** Letting go needs no free space, keeps the number taken, and works after a move too. */
function heldBy(file: string, lastFailure: string | undefined): Claim {
  const descriptor = openSync(file, "r+");
  return {
    lastFailure,
    release(failure) {
      if (failure === undefined || !writeFailure(descriptor, failure)) ftruncateSync(descriptor);
      closeSync(descriptor);
    },
  };
}

/** Replaces the holder's record in one write, in place. False on a full disk whose file system never writes in place. */
function writeFailure(descriptor: number, failure: string): boolean {
  const record = JSON.stringify({ failure: startOf(failure, FAILURE_CHARS) });
  try {
    writeSync(descriptor, record.padEnd(fstatSync(descriptor).size), 0);
    return true;
  } catch {
    return false;
  }
}

/** Why the last holder gave the claim up, if it said, and nobody has taken the claim since. */
export function failureIn(folder: string, number = lastNumber(folder)): string | undefined {
  return readRecord(fileOf(folder, number), GivenUp)?.failure;
}

/** The process that holds the claim, unless it has let go or is known to be dead. */
export function holderOf(folder: string): ProcessIdentity | undefined {
  return liveHolder(folder, lastNumber(folder));
}

function liveHolder(folder: string, number: number): ProcessIdentity | undefined {
  const record = readRecord(fileOf(folder, number), Held);
  if (!record) return undefined;
  const { file, ...holder } = record;
  const liveness = livenessOf(holder);
  // A copy of the project has a copy of the file, which its holder knows nothing of. Elsewhere, files have other ids.
  const isCopy = liveness === "alive" && file !== undefined && file !== idOf(fileOf(folder, number));
  return liveness === "dead" || isCopy ? undefined : holder;
}

/** Stays the same when a file is moved or linked, and differs in a copy. */
function idOf(file: string): string | undefined {
  const stats = ifExists(() => statSync(file, { bigint: true }));
  return stats && `${stats.dev}/${stats.ino}`;
}

/** Creates this process's record only if the file doesn't exist, and so that nobody can see it empty. */
function createRecord(file: string): boolean {
  const draft = `${file}.${randomUUID()}`;
  try {
    writeFileSync(draft, "");
    writeFileSync(draft, JSON.stringify({ ...ownIdentity(), file: idOf(draft) }), { flag: "r+" });
    linkSync(draft, file);
    return true;
  } catch (error) {
    if (NO_LINKS.includes(systemCode(error) ?? "")) return createInPlace(file);
    if (systemCode(error) === "EEXIST") return false;
    throw error;
  } finally {
    rmSync(draft, { force: true });
  }
}

/** With no hard links, the file is empty for a moment, as if let go. A note beside it then names its maker. */
function createInPlace(file: string): boolean {
  const note = `${file}.${randomUUID()}${NOTE}`;
  // On such a disk a file's id doesn't last, so the record has none.
  const record = JSON.stringify(ownIdentity());
  try {
    writeFileSync(note, record);
    writeFileSync(file, record, { flag: "wx" });
    return true;
  } catch (error) {
    if (systemCode(error) === "EEXIST") return false;
    throw error;
  } finally {
    rmSync(note, { force: true });
  }
}

/** Who is still writing a record that seemed empty, or has just done so. A note goes only once its record is whole. */
function holderToBe(folder: string, number: number): ProcessIdentity | undefined {
  if (number === 0) return undefined;
  const notes = namesIn(folder).filter((name) => name.startsWith(`${number}.`) && name.endsWith(NOTE));
  const makers = notes.flatMap((name) => readRecord(join(folder, name), ProcessIdentity) ?? []);
  return makers.find((maker) => livenessOf(maker) !== "dead") ?? liveHolder(folder, number);
}

function fileOf(folder: string, number: number): string {
  return join(folder, `${number}.json`);
}

function namesIn(folder: string): string[] {
  return ifExists(() => readdirSync(folder)) ?? [];
}

function numbers(folder: string): number[] {
  return namesIn(folder)
    .filter((name) => /^\d{1,15}\.json$/.test(name))
    .map((name) => Number.parseInt(name));
}

function lastNumber(folder: string): number {
  return Math.max(0, ...numbers(folder));
}
