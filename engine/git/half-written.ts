import { lstatSync, readdirSync, readFileSync, readlinkSync, rmdirSync, rmSync } from "node:fs";
import { join } from "node:path";
import { linkStatsOf } from "../system/files.ts";
import { ABSENT, changedEntries, GITLINK, type EntryChange } from "./diff.ts";
import { deletedIn, type Move } from "./fast-forward.ts";
import { gitDirOf } from "./git-dirs.ts";
import { Git, NO_HOOKS, PATHS_FROM_INPUT, pathspecs } from "./git.ts";
import { idsOfFiles } from "./index-entries.ts";
import { parentsOf } from "./path-set.ts";
import { tipOf } from "./repository.ts";
import { checkoutOf } from "./worktree.ts";

/** Files are stamped by a coarser clock than events. */
const CLOCK_SLACK_MS = 10;

/**
 * Puts the user's checkout back as it was before a fast-forward that failed or was killed on the way. It touches only
 * files that were written since then and hold the commit's own content, or the start of it, so nothing can be lost.
 */
export async function undoHalfWritten(project: Git, { base, tip, commit }: Move, startedAt: string): Promise<void> {
  const folder = await checkoutOf(project, base);
  if (!folder || (await tipOf(project, base)) !== tip) return;
  const git = new Git(folder, project.env);
  const entries = await changedEntries(git, tip, commit);
  const paths = entries.map(({ path }) => path);
  const isRecent = (file: string): boolean =>
    (linkStatsOf(file)?.mtimeMs ?? 0) >= Date.parse(startedAt) - CLOCK_SLACK_MS;

  // git writes the index after the files, and the branch after that.
  const differing = new Set(await git.fields(["diff-index", "--cached", "-z", "--name-only", commit]));
  if (isRecent(join(gitDirOf(folder) ?? "", "index")) && !paths.some((path) => differing.has(path))) {
    await git.run([...NO_HOOKS, "reset", "--quiet", ...PATHS_FROM_INPUT, tip], { input: pathspecs(paths) });
  }
  const recent = entries.filter(
    ({ path, mode }) => mode !== ABSENT && mode !== GITLINK && isRecent(join(folder, path)),
  );
  const ids = await idsOfFiles(
    git,
    recent.map(({ path }) => path),
  );
  for (const entry of recent) {
    const id = ids.get(entry.path);
    if (id === entry.id || (id !== entry.oldId && (await isStartOf(git, entry)))) remove(folder, entry.path);
  }
  const deleted = await deletedIn(git);
  const input = paths.flatMap((path) => (deleted.has(path) ? `${path}\0` : [])).join("");
  if (input) await git.run([...NO_HOOKS, "checkout-index", "-z", "--stdin"], { input });
}

async function isStartOf(git: Git, { path, id }: EntryChange): Promise<boolean> {
  const file = join(git.cwd, path);
  const stats = lstatSync(file);
  if (stats.isDirectory()) return false;
  const written = stats.isSymbolicLink() ? readlinkSync(file, "buffer") : readFileSync(file);
  const { stdout } = await git.run(["cat-file", "--filters", `--path=${path}`, id], { expect: [0, 128] });
  return stdout.subarray(0, written.length).equals(written);
}

/** As git does, it also removes the folders that this leaves empty. */
function remove(checkout: string, path: string): void {
  rmSync(join(checkout, path));
  for (const parent of parentsOf(path).toReversed()) {
    if (readdirSync(join(checkout, parent)).length === 0) rmdirSync(join(checkout, parent));
  }
}
