// The worktree's half of an exchange with its clone. Changes are taken path by path, from the tree that both last agreed on.
import { ABSENT, changedEntries, GITLINK, pathRecords, type EntryChange } from "../../git/diff.ts";
import { NO_HOOKS, type Git } from "../../git/git.ts";
import { indexEntries } from "../../git/index-entries.ts";
import { statsAt } from "../../git/on-disk.ts";
import { PathSet } from "../../git/path-set.ts";
import { treeWith } from "../../git/scratch-index.ts";
import { withStagedCopy } from "../../git/stage.ts";
import { worktreeStatus, type RunInWorktree } from "../worktree-status.ts";

const WRITE_FILES = [...NO_HOOKS, "read-tree", "--no-sparse-checkout", "-m", "-u"];

interface Measure {
  /** Runs with an index that has the worktree's files. */
  git: Git;
  tree: string;
  /** What was changed here. */
  own: EntryChange[];
  /** What differs only because no checkpoint takes it, such as a file that is too large. */
  overlooked: EntryChange[];
  /** The paths that no checkpoint takes, whether they differ or not. */
  excluded: PathSet;
}

/** Writes the clone's changes into the worktree. Gives the paths that both have changed, which stay as they are here. */
export async function takeChanges(home: RunInWorktree, agreed: string, theirs: string): Promise<string[]> {
  const all = await changedEntries(home.worktree.git, agreed, theirs);
  if (home.worktree.isSparse) await bringIntoView(home.worktree.git, all);
  return measure(home, agreed, async ({ git, tree, own, overlooked, excluded }) => {
    // git takes a file with another time for an edited one, though it may only have been written back.
    await git.run([...NO_HOOKS, "update-index", "-q", "--ignore-submodules", "--refresh"], { expect: [0, 1] });
    const ownByPath = new Map(own.map((change) => [change.path, change]));
    const changes = all.filter(({ path, mode, oldMode, id }) => {
      const same = ownByPath.get(path);
      return mode !== GITLINK && oldMode !== GITLINK && !(same?.id === id && same.mode === mode);
    });
    const ownPaths = new PathSet([...ownByPath.keys()]);
    const taken = changes.filter(({ path }) => !ownPaths.collidesWith(path));
    // git overwrites only what its index has. A fetch that was cut short may have written such a file already.
    const unseen = new Set(overlooked.map(({ path }) => path));
    const inTheWay = taken.filter(({ path }) => (unseen.has(path) || excluded.covers(path)) && isFile(git.cwd, path));
    if (own.length + overlooked.length + inTheWay.length === 0 && taken.length === all.length) {
      await git.run([...WRITE_FILES, tree, theirs]);
      return [];
    }
    const input = pathRecords(inTheWay);
    await git.run([...NO_HOOKS, "update-index", "--add", "--replace", "-z", "--stdin"], { input });
    const before = await git.text(["write-tree"]);
    await git.run([...WRITE_FILES, before, await treeWith(git, before, taken)]);
    return changes.flatMap(({ path }) => (ownPaths.collidesWith(path) ? path : []));
  });
}

/** The tree that the clone is to have: the agreed one, with what was changed here. */
export function treeToSend(home: RunInWorktree, agreed: string): Promise<string> {
  return measure(home, agreed, ({ git, tree, own, overlooked }) => {
    if (own.length === 0) return agreed;
    return overlooked.length === 0 ? git.text(["rev-parse", `${tree}^{tree}`]) : treeWith(git, agreed, own);
  });
}

/** A clone has every file. git would see no change to one that a sparse checkout leaves out, so it is checked out first. */
async function bringIntoView(git: Git, changes: EntryChange[]): Promise<void> {
  const changed = new PathSet(changes.map(({ path }) => path));
  const hidden = (await indexEntries(git)).filter(({ path, isHidden }) => isHidden && changed.covers(path));
  if (hidden.length === 0) return;
  const absent = hidden.filter(({ path }) => !isFile(git.cwd, path));
  const checkOut = [...NO_HOOKS, "checkout-index", "--ignore-skip-worktree-bits", "-z", "--stdin"];
  await git.run(checkOut, { input: pathRecords(absent) });
  await git.run([...NO_HOOKS, "update-index", "--no-skip-worktree", "-z", "--stdin"], { input: pathRecords(hidden) });
}

async function measure<Result>(
  home: RunInWorktree,
  agreed: string,
  use: (measure: Measure) => Result | Promise<Result>,
): Promise<Result> {
  const { worktree, journal } = home;
  const status = await worktreeStatus(home);
  const excluded = new PathSet(status.excluded);
  const isOverlooked = ({ path, mode, oldMode }: EntryChange): boolean =>
    excluded.covers(path) || (mode === ABSENT && (oldMode === GITLINK || isFile(worktree.path, path)));
  return withStagedCopy(worktree, status, journal.run.base_commit ?? "", async ({ git, tree }) => {
    const changes = await changedEntries(git, agreed, tree);
    const overlooked = new Set(changes.filter(isOverlooked));
    const own = changes.filter((change) => !overlooked.has(change));
    return use({ git, tree, own, overlooked: [...overlooked], excluded });
  });
}

/** A link counts, but nothing that is reached through one. */
function isFile(top: string, path: string): boolean {
  return statsAt(top, path)?.isDirectory() === false;
}
