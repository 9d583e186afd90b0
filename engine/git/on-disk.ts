// What a checkout's folder holds at a path, seen as git sees it: a link is never followed.
import { readdirSync, type Stats } from "node:fs";
import { join, sep } from "node:path";
import { linkStatsOf } from "../system/files.ts";
import { parentsOf } from "./path-set.ts";

/** Undefined if nothing is there, or if the path leads through a link. */
export function statsAt(checkout: string, path: string): Stats | undefined {
  return fileAbove(checkout, path) ? undefined : linkStatsOf(join(checkout, path));
}

/** The other files that must go for a file to be written here: one in place of a parent, or all in a folder of its name. */
export function displacedBy(checkout: string, path: string): string[] {
  const above = fileAbove(checkout, path);
  if (above) return [above];
  return statsAt(checkout, path)?.isDirectory() ? filesIn(checkout, path) : [];
}

function fileAbove(checkout: string, path: string): string | undefined {
  // On Windows, a backslash in a name leads through a folder too.
  return parentsOf(path.replaceAll(sep, "/")).find(
    (parent) => linkStatsOf(join(checkout, parent))?.isDirectory() === false,
  );
}

function filesIn(checkout: string, folder: string): string[] {
  return readdirSync(join(checkout, folder), { withFileTypes: true }).flatMap((entry) =>
    entry.isDirectory() ? filesIn(checkout, `${folder}/${entry.name}`) : `${folder}/${entry.name}`,
  );
}
