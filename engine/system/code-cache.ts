// Compiling Vibe's code takes longer than most commands do, so what V8 has compiled is kept from one start to the next.
// Node has such a cache only from version 22, and one that is keyed by file, whichever functions a command needs.
import { existsSync, mkdirSync, readFileSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { createRequire, Module } from "node:module";
import { basename, dirname, join } from "node:path";
import { Script } from "node:vm";
import { dataDirOf } from "./environment.ts";

/** Such a file's name holds a hash of its content, so code that was kept under that name is never stale. */
const CHUNK = /^chunk-/;

/** V8 checks only its own version, which builds of Node with other patches or for another processor share. */
const RUNTIME = [process.version, process.versions.electron, process.platform, process.arch].join(" ");

const nodeRequire = createRequire(import.meta.filename);
const chunks = new Map<string, { exports: unknown }>();
let file = "";
let kept = new Map<string, Buffer>();
const scripts = new Map<string, Script>();
let isComplete = true;
let isFirst = true;

/** @param use Names what the process is for. Each use has its own cache, of the functions that it runs. */
export function startCodeCache(use: string, dataDir = dataDirOf(process.env)): void {
  file = join(dataDir, "compiled", `${process.versions.electron ? "app" : "node"}-${use}`);
  try {
    kept = unpack(readFileSync(file));
  } catch {
    // There is none yet.
  }
  // Node has loaded the chunks that this code is in.
  for (const [path, module] of Object.entries(nodeRequire.cache)) if (module) chunks.set(basename(path), module);
  nodeRequire.extensions[".cjs"] = (module, path) => {
    if (CHUNK.test(basename(path))) module.exports = requireChunk(basename(path));
    else nodeRequire.extensions[".js"](module, path);
  };
}

/** Node's own `require` would take longer to look for a chunk than this takes to run it. */
function requireChunk(name: string): unknown {
  const loaded = chunks.get(name);
  if (loaded) return loaded.exports;
  const path = join(import.meta.dirname, name);
  const start = compile(name, path).runInThisContext() as (...scope: unknown[]) => void;
  const module = { exports: {} };
  chunks.set(name, module);
  try {
    start(module.exports, requireFromChunk, module, path, import.meta.dirname);
  } catch (error) {
    // The next to ask for it must get this error too, and not the half that had loaded.
    chunks.delete(name);
    throw error;
  }
  return module.exports;
}

function requireFromChunk(id: string): unknown {
  return id.startsWith("./chunk-") ? requireChunk(id.slice(2)) : nodeRequire(id);
}

function compile(name: string, path: string): Script {
  if (!existsSync(path)) throw new Error("Vibe was updated or removed while this process ran. Start it again.");
  const cachedData = kept.get(name);
  const script = new Script(Module.wrap(readFileSync(path, "utf8")), { filename: path, cachedData });
  // V8 refuses what another version of it has compiled.
  if (!cachedData || script.cachedDataRejected) isComplete = false;
  // The first chunk names the others, so it is new in every build.
  if (!isComplete && isFirst) kept.clear();
  isFirst = false;
  scripts.set(name, script);
  return script;
}

/** Call it once the work is done, when V8 has compiled the functions that it took. It makes no data folder. */
export function saveCodeCache(): void {
  if (isComplete || !existsSync(dirname(dirname(file)))) return;
  const partial = `${file}.${process.pid}`;
  keepCompiled();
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

/**
 * V8 takes code only if it was compiled under the same flags. So call this at the same point in each start: the chunks
 * that are loaded by then are kept as they are now.
 */
export async function setV8Flags(flags: string): Promise<void> {
  const { setFlagsFromString } = await import("node:v8");
  keepCompiled();
  setFlagsFromString(flags);
}

function keepCompiled(): void {
  if (!isComplete) for (const [name, script] of scripts) kept.set(name, script.createCachedData());
  scripts.clear();
}

/** A line of JSON with the runtime, the names and the lengths, and then the code. */
function pack(code: Map<string, Buffer>): Buffer {
  const index = JSON.stringify({ runtime: RUNTIME, lengths: [...code].map(([name, { length }]) => [name, length]) });
  return Buffer.concat([Buffer.from(`${index}\n`), ...code.values()]);
}

function unpack(bytes: Buffer): Map<string, Buffer> {
  let end = bytes.indexOf("\n") + 1;
  const { runtime, lengths } = JSON.parse(bytes.toString("utf8", 0, end)) as {
    runtime: string;
    lengths: [string, number][];
  };
  if (runtime !== RUNTIME) return new Map();
  return new Map(lengths.map(([name, length]) => [name, bytes.subarray(end, (end += length))]));
}
