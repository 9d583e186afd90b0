// Objects as a stream of bytes, which is all that goes to a runner or comes from one. No git here talks to one there.
import type { Readable, Writable } from "node:stream";
import { LIMITS } from "../contract/limits.ts";
import type { Git } from "./git.ts";

/** Writes all that the wanted commits and trees lead to, less what the known ones do. */
export async function writePack(git: Git, wanted: string[], known: string[], output: Writable): Promise<void> {
  const present = await presentOf(git, known);
  const input = [...wanted, ...present.map((id) => `^${id}`)].map((line) => `${line}\n`).join("");
  await git.run(["pack-objects", "--revs", "--stdout", "--quiet", "--delta-base-offset"], { input, output });
}

/** Refuses a broken object, and a tree with a path that no checkout may have. */
export async function takePack(git: Git, input: Readable): Promise<void> {
  await git.run(["unpack-objects", "-q", "--strict", `--max-input-size=${LIMITS.runnerFetchBytes}`], { input });
}

/** Those of the objects that the repository has. */
export async function presentOf(git: Git, ids: string[]): Promise<string[]> {
  if (ids.length === 0) return [];
  const input = ids.map((id) => `${id}\n`).join("");
  return (await git.lines(["cat-file", "--batch-check=%(objectname)"], { input })).filter(
    (line) => !line.includes(" "),
  );
}
