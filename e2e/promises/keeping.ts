// Nothing is lost, and nothing is left that should have gone.
import { existsSync, readdirSync, readFileSync, statSync } from "node:fs";
import { basename, dirname, join, sep } from "node:path";
import type { Run } from "../../engine/contract/run.ts";
import type { Folder } from "../support/folder.ts";
import type { World } from "../support/world.ts";
import { forbid } from "./broken-promise.ts";
import { checkGitlinks } from "./landing.ts";
import { markersIn } from "./ledger.ts";
import { COLLECT_GARBAGE } from "./moves.ts";
import { DISPOSABLE, SUBMODULE } from "./repository.ts";

/** Prints every line that the history of some commits has held. */
const WHOLE_HISTORY = ["log", "--patch", "-m", "--text", "--format="];

/** The commits of the stashes that a text names. A stash's number changes, so it must be asked before the next one. */
export function stashesNamedIn(project: Folder, text: string): string[] {
  const numbers = [...text.matchAll(/stash@\{(\d+)\}/g)].map(([, number]) => Number(number));
  if (numbers.length === 0) return [];
  const stashes = project.git("stash", "list", "--format=%H").split("\n");
  return numbers.flatMap((number) => stashes[number] || []);
}

/** Holds that each owed marker is on main, or in a ref, a stash or a folder that the run's log names. */
export function checkNothingLost(world: World, owed: Map<string, string>, stashes: string[]): void {
  const { project } = world;
  const log = JSON.stringify(world.log().envelopes);
  const hasSubmodule = project.has(`${SUBMODULE}/.git`);
  const [, ...collectGarbage] = COLLECT_GARBAGE.split(" ");
  project.git(...collectGarbage);
  if (hasSubmodule) project.git("-C", SUBMODULE, ...collectGarbage);

  const gitlinks = checkGitlinks(project);
  const historyIn = (folder: string, refs: string, commits: string[]) => {
    const existing = project.git("-C", folder, "for-each-ref", "--format=%(refname)", refs).split("\n");
    const named = namesIn(log, "refs/").filter((ref) => existing.includes(ref));
    return project.git("-C", folder, ...WHOLE_HISTORY, "--ignore-missing", ...commits, ...named, "--");
  };
  const texts = [
    historyIn(".", "refs/", ["main", ...stashes]),
    hasSubmodule ? historyIn(SUBMODULE, "refs/vibe/", gitlinks) : "",
    ...foldersNamedIn(world, log).flatMap((folder) => textsUnder(project, folder)),
  ];
  const found = new Set(texts.flatMap(markersIn));
  const lost = [...owed].filter(([marker]) => !found.has(marker)).map(([marker, move]) => `${marker} (${move})`);
  forbid("work is neither landed nor kept and named", lost);
}

/** Holds that a run that is done has no worktree and no branch, and that its caches are gone. */
export function checkCleanedUp({ project, data }: World, { worktree, branch }: Run): void {
  const checkouts = project.git("worktree", "list", "--porcelain").match(/^worktree .*/gm)!;
  forbid("the worktree is left", existsSync(worktree!) ? [worktree!] : checkouts.slice(1));
  forbid("the branch is left", project.git("branch", "--list", branch!) ? [branch!] : []);
  const caches = pathsUnder(data.path).filter((path) => DISPOSABLE.includes(basename(path)));
  forbid("a cache or what setup or a check made is kept", caches);
}

/** The refs or paths with some start that a text holds whole, less the full stop of a sentence. */
function namesIn(text: string, start: string): string[] {
  const ends = text.split(start).slice(1);
  return [...new Set(ends.map((end) => start + /^[\w./@-]*/.exec(end)![0].replace(/\.+$/, "")))];
}

/** To name the user's own repository is not to name what is somewhere in it. */
function foldersNamedIn({ root, project }: World, log: string): string[] {
  const holdsRepository = (folder: string) => `${project.file(".git")}${sep}`.startsWith(join(folder, sep));
  return namesIn(log, root.path).filter(
    (path) => statSync(path, { throwIfNoEntry: false })?.isDirectory() && !holdsRepository(path),
  );
}

/** The files under a folder, and the histories of the repositories there. */
function textsUnder(project: Folder, folder: string): string[] {
  const files = pathsUnder(folder).filter((path) => statSync(path, { throwIfNoEntry: false })?.isFile());
  const repositories = files
    .filter((file) => basename(file) === "HEAD" && existsSync(join(dirname(file), "objects")))
    .map((file) => dirname(file));
  return [
    ...files.map((file) => readFileSync(file, "latin1")),
    // The work tree is given, since a submodule's repository names one that is gone.
    ...repositories.map((path) =>
      project.git("--git-dir", path, "--work-tree=.", ...WHOLE_HISTORY, "--all", "--reflog"),
    ),
  ];
}

function pathsUnder(folder: string): string[] {
  return readdirSync(folder, { recursive: true, encoding: "utf8" }).map((path) => join(folder, path));
}
