import { join } from "node:path";
import type { VibeError } from "../contract/errors.ts";
import type { NewEvent } from "../contract/events.ts";
import type { Run } from "../contract/run.ts";
import { LOCAL, runnerOf } from "../contract/runners.ts";
import type { Forges } from "../forges/forges.ts";
import { commonDirOf } from "../git/git-dirs.ts";
import type { Git } from "../git/git.ts";
import { wary } from "../git/wary.ts";
import { Worktree } from "../git/worktree.ts";
import type { Journal } from "../store/journal.ts";
import type { RunFolder } from "../store/layout.ts";
import { fullDiskError } from "../system/disk.ts";
import type { Environment } from "../system/environment.ts";
import { statsOf } from "../system/files.ts";
import { system } from "../system/os/index.ts";
import { MARK_VARIABLE, newMark } from "../system/process-tree.ts";
import type { Places } from "./runners/places.ts";
import type { Guest } from "./runners/stay.ts";
import { localVenue, type Venue } from "./venue.ts";
import { worktreesIn } from "./worktrees-folder.ts";

/** A run's files, and the log in which every change to them is recorded. Only the run's owner has one. */
export interface Workspace {
  journal: Journal;
  /** Runs in the user's checkout, marked as this run's so that recovery can stop it. */
  git: Git;
  worktree: Worktree;
  /** Where the worktree's programs run. */
  venue: Venue;
  /** Its git has the user's hooks, whatever the venue. */
  home: Home;
  /** Holds the worktree, and what is kept of it. */
  dataDir: string;
  forges: Forges;
}

type Place = Pick<Workspace, "git" | "dataDir">;

/** What a workspace needs of its project. */
export interface Home extends Place, Pick<Workspace, "forges"> {
  root: string;
  env: Environment;
  places: Places;
}

export async function openWorkspace(home: Home, journal: Journal): Promise<Workspace> {
  const { folder, run } = journal;
  const marked = home.git.with({ [MARK_VARIABLE]: newMark(run.uuid) });
  const worktree = worktreeOf({ git: marked, dataDir: home.dataDir }, folder, run);
  const git = worktree.project;
  const guest = { folder, run: () => journal.run, tell: (...events: NewEvent[]) => journal.append(...events) };
  return {
    journal,
    git,
    home,
    dataDir: home.dataDir,
    forges: home.forges,
    worktree,
    venue: await venueOf(home, run, worktree, guest),
  };
}

export async function venueOf(home: Home, { settings }: Run, worktree: Worktree, guest: Guest): Promise<Venue> {
  if (runnerOf(settings) === LOCAL) return localVenue(home, worktree);
  const [{ RunnerVenue }, { Stay }] = await Promise.all([
    import("./runners/runner-venue.ts"),
    import("./runners/stay.ts"),
  ]);
  return new RunnerVenue(home, new Stay(home.places, guest), worktree);
}

/** The path and the branch come from the run's id, never from its log, which could name any folder. */
export function worktreeOf({ git: plain, dataDir }: Place, { id, slug }: RunFolder, run: Run): Worktree {
  const git = runnerOf(run.settings) === LOCAL ? plain : wary(plain);
  const pathWith = (title: string): string => join(worktreesIn(dataDir), `${id}-${title}-${run.uuid.slice(0, 8)}`);
  // The first release gave every worktree the whole title.
  const title = run.worktree?.startsWith(pathWith(slug)) ? slug : slug.slice(0, system.files.titleChars);
  const usual = new Worktree(git, pathWith(title), `vibe/${id}-${slug}`);
  if (usual.adminDir) return usual;
  // A copy of the project has the same runs, and needs worktrees of its own. This number stays if the copy is moved.
  const number = statsOf(join(git.cwd, ".git"))?.ino;
  const own = new Worktree(git, `${usual.path}-${number}`, usual.branch);
  return own.exists || usual.isForeign ? own : usual;
}

/** The error to give in place of a failure, if the project or the worktree is on a full disk. */
export function fullDiskOf({ journal, worktree }: Workspace): VibeError | undefined {
  const { path, traces, store } = journal.folder;
  return fullDiskError([store.root, path, traces, worktree.path, commonDirOf(store.root) ?? store.root]);
}
