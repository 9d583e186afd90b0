import { createWriteStream, mkdirSync } from "node:fs";
import { dirname, join } from "node:path";
import { pipeline } from "node:stream/promises";
import type { NewEvent } from "../../contract/events.ts";
import { LIMITS } from "../../contract/limits.ts";
import type { Clone } from "./clone.ts";
import { LOOSE } from "./loose.ts";
import { runnerFailure } from "./runner.ts";
import archive from "./scripts/archive.sh?raw";
import strays from "./scripts/strays.sh?raw";

const ARCHIVE = "from-runner.tar";
/** Of more files than this, only the top folders are named. */
const MOST_NAMED = 10;

/** The files and stashes that no fetch takes. Fetch first. */
export async function nameStrays(clone: Clone, keeps = ""): Promise<string[]> {
  const lines = (await clone.ask(LOOSE + strays, { keeps })).split("\n");
  const files = lines.flatMap((line) => line.replaceAll("\u0001", "\n") || []);
  return [...new Set(files.map((file) => (files.length > MOST_NAMED ? file.replace(/\/.*/, "/") : file)))];
}

/**
 * Keeps the files that no fetch takes, as an archive that nothing here opens. Fetch first.
 *
 * @param folder Is made if there are any.
 */
export async function keepStrays(clone: Clone, folder: string): Promise<NewEvent[]> {
  const names = await nameStrays(clone, "yes");
  if (names.length === 0) return [];
  // They can hold keys, as a `.env` does.
  mkdirSync(dirname(folder), { recursive: true, mode: 0o700 });
  mkdirSync(folder);
  await clone.stream(archive, {}, (stdout) => pipeline(stdout, withinLimit, createWriteStream(join(folder, ARCHIVE))));
  return [{ type: "files_kept", folder, files: names.map((name) => `${name} (in ${ARCHIVE})`) }];
}

async function* withinLimit(chunks: AsyncIterable<Buffer>): AsyncGenerator<Buffer> {
  let bytes = 0;
  for await (const chunk of chunks) {
    bytes += chunk.length;
    if (bytes > LIMITS.runnerFetchBytes) throw runnerFailure("The files there that don't land come to over 2 GiB.");
    yield chunk;
  }
}
