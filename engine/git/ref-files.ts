// Starting git takes a hundred times as long as reading one of its files, and a run looks at the same refs again and again.
import { existsSync, readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { ifExists, linkStatsOf } from "../system/files.ts";
import { commonDirOf } from "./git-dirs.ts";

/** A ref that all checkouts share, with no part that could lead out of the folder of refs. */
const PLAIN_REF = /^refs\/(stash|(heads|remotes|vibe)(\/\w[\w.-]*)+)$/;

/** git searches a longer list of packed refs faster than it can be read. */
const PACKED_BYTES = 256 * 1024;

/**
 * What a ref's own file holds. Null if the ref is surely missing, and undefined if only git can tell: it may be packed,
 * or in a reftable.
 */
export function readRefFile(checkout: string, ref: string): string | null | undefined {
  const common = PLAIN_REF.test(ref) ? commonDirOf(checkout) : undefined;
  if (!common || existsSync(join(common, "reftable"))) return undefined;
  const file = join(common, ref);
  try {
    const stats = linkStatsOf(file);
    // In this order, since git packs a ref before it removes its file.
    if (!stats) return mayBePacked(join(common, "packed-refs"), ref) ? undefined : null;
    // git reads a link as the name of another ref.
    return stats.isFile() ? readFileSync(file, "utf8").trim() : undefined;
  } catch {
    // It has just been packed, is another user's, or has a name that no file can have.
    return undefined;
  }
}

function mayBePacked(file: string, ref: string): boolean {
  return ifExists(() => statSync(file).size > PACKED_BYTES || readFileSync(file).includes(ref)) ?? false;
}
