// Compiling Vibe's code takes longer than most commands do, so what V8 has compiled is kept from one start to the next.
// Node has such a cache only from version 22, and one that is keyed by file, whichever functions a command needs.
import { existsSync, mkdirSync, readFileSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { createRequire, Module } from "node:module";
import { basename, dirname, join } from "node:path";
import { Script } from "node:vm";
import { dataDirOf } from "./environment.ts";

/** Such a file's name holds a hash of its content, so code that was kept under that name is never stale. */
const CHUNK = /^chunk-/;

let file = "";
let kept = new Map<string, Buffer>();
const scripts = new Map<string, Script>();
let isComplete = true;
let hasOtherFlags = false;

/** @param use Names what the process is for. Each use has its own cache, of the functions that it runs. */
export function openCodeCache(use: string): void {
  file = join(dataDirOf(process.env), "compiled", `${process.versions.electron ? "app" : "node"}-${use}`);
  try {
    kept = unpack(readFileSync(file));
  } catch {
    // There is none yet.
  }
  const { extensions } = createRequire(import.meta.filename);
  extensions[".cjs"] = (module, path) => (CHUNK.test(basename(path)) ? load : extensions[".js"])(module, path);
}

function load(module: NodeJS.Module, path: string): void {
  const cachedData = kept.get(basename(path));
  const script = new Script(Module.wrap(readFileSync(path, "utf8")), { filename: path, cachedData });
  // V8 refuses what another version of it has compiled.
  if (!cachedData || script.cachedDataRejected) isComplete = false;
  // The first chunk names the others, so it is new in every build.
  if (!isComplete && scripts.size === 0) kept.clear();
  scripts.set(basename(path), script);
  const start = script.runInThisContext() as (...scope: unknown[]) => void;
  start(module.exports, module.require.bind(module), module, path, dirname(path));
}

/** Call it once the work is done, when V8 has compiled the functions that it took. It makes no data folder. */
export function saveCodeCache(): void {
  if (isComplete || hasOtherFlags || !existsSync(dirname(dirname(file)))) return;
  const partial = `${file}.${process.pid}`;
  for (const [name, script] of scripts) kept.set(name, script.createCachedData());
  try {
    mkdirSync(dirname(file), { recursive: true });
    // V8 runs what it is given unchecked, so a power cut must not leave part of it.
    writeFileSync(partial, pack(kept), { flush: true });
    renameSync(partial, file);
  } catch {
    // Vibe works without it, on a disk that is full or read-only.
    if (existsSync(partial)) rmSync(partial);
  }
}

/** V8 takes code only if it was compiled under the same flags, so nothing is saved after this. */
export async function setV8Flags(flags: string): Promise<void> {
  hasOtherFlags = true;
  (await import("node:v8")).setFlagsFromString(flags);
}

/** A line of JSON with the names and lengths, and then the code. */
function pack(code: Map<string, Buffer>): Buffer {
  const index = JSON.stringify([...code].map(([name, { length }]) => [name, length]));
  return Buffer.concat([Buffer.from(`${index}\n`), ...code.values()]);
}

function unpack(bytes: Buffer): Map<string, Buffer> {
  let end = bytes.indexOf("\n") + 1;
  const index = JSON.parse(bytes.toString("utf8", 0, end)) as [string, number][];
  return new Map(index.map(([name, length]) => [name, bytes.subarray(end, (end += length))]));
}
