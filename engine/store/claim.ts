import { randomUUID } from "node:crypto";
import { closeSync, ftruncateSync, linkSync, mkdirSync, openSync, readdirSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { systemCode } from "../contract/errors.ts";
import { ifExists, readRecord } from "../system/files.ts";
import { livenessOf, ownIdentity, ProcessIdentity } from "../system/identity.ts";

/** The sole right to something, until it is released or its holder dies. */
export interface Claim {
  release(): void;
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
  const holder = liveHolder(folder, last);
  if (holder && JSON.stringify(holder) !== JSON.stringify(despite)) return undefined;

  const number = last + 1;
  const file = fileOf(folder, number);
  mkdirSync(folder, { recursive: true });
  if (!createWhole(file, JSON.stringify(ownIdentity()))) return undefined;
  // Winners delete lower numbers, so a slow contender can create one again that has long been superseded.
  if (lastNumber(folder) !== number) {
    rmSync(file, { force: true });
    return undefined;
  }
  for (const older of numbers(folder)) if (older < number) rmSync(fileOf(folder, older), { force: true });
  return heldBy(file);
}

/** Letting go empties the file, which needs no free space and keeps the number taken. It works after a move too. */
function heldBy(file: string): Claim {
  const descriptor = openSync(file, "r+");
  return {
    release() {
      ftruncateSync(descriptor);
      closeSync(descriptor);
    },
  };
}

/** The process that holds the claim, unless it has let go or is known to be dead. */
export function holderOf(folder: string): ProcessIdentity | undefined {
  return liveHolder(folder, lastNumber(folder));
}

function liveHolder(folder: string, number: number): ProcessIdentity | undefined {
  const holder = readRecord(fileOf(folder, number), ProcessIdentity);
  return holder && livenessOf(holder) !== "dead" ? holder : undefined;
}

/** Creates a file only if it doesn't exist, and so that nobody can see it empty. */
function createWhole(file: string, text: string): boolean {
  const draft = `${file}.${randomUUID()}`;
  try {
    writeFileSync(draft, text);
    linkSync(draft, file);
    return true;
  } catch (error) {
    if (systemCode(error) === "EEXIST") return false;
    throw error;
  } finally {
    rmSync(draft, { force: true });
  }
}

function fileOf(folder: string, number: number): string {
  return join(folder, `${number}.json`);
}

function numbers(folder: string): number[] {
  const names = ifExists(() => readdirSync(folder)) ?? [];
  return names.filter((name) => /^\d{1,15}\.json$/.test(name)).map((name) => Number.parseInt(name));
}

function lastNumber(folder: string): number {
  return Math.max(0, ...numbers(folder));
}
