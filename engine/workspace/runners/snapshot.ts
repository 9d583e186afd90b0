import { Readable } from "node:stream";
import { Commit } from "../../contract/values.ts";
import type { Git } from "../../git/git.ts";
import { takePack } from "../../git/packs.ts";
import { runnerFailure } from "./runner.ts";

const LINE_BYTES = 1000;

/** A clone's files at one moment, as `scripts/snapshot.sh` tells of them. */
export interface Snapshot {
  id: string;
  head: string;
  agreed: string;
  tree: string;
  remarks: string[];
}

/** A clone whose shared history has been deleted there. */
export interface Bare {
  lacks: string;
}

export function isObjectId(text: string): boolean {
  return Commit.safeParse(text).success;
}

/** Takes its objects into the repository. Undefined if there is no clone. */
export async function readSnapshot(git: Git, stdout: Readable): Promise<Snapshot | Bare | undefined> {
  const chunks = (stdout as AsyncIterable<Buffer>)[Symbol.asyncIterator]();
  let start = Buffer.alloc(0);
  while (!start.includes("\n") && start.length < LINE_BYTES) {
    const next = await chunks.next();
    if (next.done) break;
    start = Buffer.concat([start, next.value]);
  }
  const end = start.indexOf("\n");
  const [id = "", head = "", agreed = "", tree = "", ...remarks] = start.toString("latin1", 0, end).split(" ");
  if (id === "none") return undefined;
  if (id === "bare" && isObjectId(head)) return { lacks: head };
  if (![head, agreed, tree].every(isObjectId)) throw runnerFailure("The run's files on its runner can't be read.");
  async function* pack(): AsyncGenerator<Buffer> {
    yield start.subarray(end + 1);
    yield* { [Symbol.asyncIterator]: () => chunks };
  }
  // A connection that is cut leaves git with half a pack, which it refuses.
  if (tree !== agreed)
    await takePack(
      git,
      Readable.from(pack()).on("error", () => {}),
    );
  return { id, head, agreed, tree, remarks };
}
