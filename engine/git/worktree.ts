import {
  closeSync,
  existsSync,
  mkdirSync,
  openSync,
  readFileSync,
  readSync,
  renameSync,
  rmSync,
  symlinkSync,
} from "node:fs";
import { dirname, join, resolve } from "node:path";
import { VibeError } from "../contract/errors.ts";
import { ifExists, linkStatsOf, realPathOf } from "../system/files.ts";
import { removeFolder } from "../system/remove-folder.ts";
import { onceFree } from "../system/when-free.ts";
import { commonDirOf, gitDirOf, link, recordedFolder, recordOf, worktreeRecordsOf } from "./git-dirs.ts";
import { Git, NO_HOOKS } from "./git.ts";
import { tipOf } from "./repository.ts";

/** Writing the files is most of the wait before an agent starts in a large project. */
const ON_EVERY_CORE = ["-c", "checkout.workers=0"];

const INDEX_SIGNATURE = "DIRC";

/** Tells Vibe's own entries in a worktree's reflog from those of an agent or a person. */
export const OWN_REFLOG = { GIT_REFLOG_ACTION: "vibe" };

/** A run's own checkout, on its own branch. */
export class Worktree {
  readonly path: string;
  readonly branch: string;
  /** Runs inside the worktree. */
  readonly git: Git;
  /** Runs in the user's checkout. */
  readonly project: Git;

  constructor(project: Git, path: string, branch: string) {
    this.path = path;
    this.branch = branch;
    this.project = project;
    // Without a ceiling, a worktree that lost its `.git` would be taken for part of a repository above it.
    this.git = new Git(path, { ...project.env, ...OWN_REFLOG, GIT_CEILING_DIRECTORIES: dirname(path) });
  }

  get exists(): boolean {
    return linkStatsOf(this.path)?.isDirectory() ?? false;
  }

  /** The worktree's own folder inside the project's repository, or undefined if the two aren't linked. */
  get adminDir(): string | undefined {
    const record = this.exists ? recordOf(this.path) : undefined;
    return record && dirname(dirname(record)) === commonDirOf(this.project.cwd) ? record : undefined;
  }

  /** Whether the folder is a worktree of another repository, as it is for a copy of the project. */
  get isForeign(): boolean {
    return recordOf(this.path) !== undefined && this.adminDir === undefined;
  }

  /** False too for one whose first checkout was cut short, since git writes the index last. */
  get isWhole(): boolean {
    return this.hasAdminFile("index");
  }

  hasAdminFile(name: string): boolean {
    const { adminDir } = this;
    return adminDir !== undefined && existsSync(join(adminDir, name));
  }

  adminFile(name: string): string {
    const { adminDir } = this;
    if (!adminDir) throw new VibeError("git_failed", `${this.path} is no longer a worktree. Resume to mend it.`);
    return join(adminDir, name);
  }

  /** The locks that are there now, of the worktree and its branch. */
  get locks(): string[] {
    const { adminDir } = this;
    const own = adminDir ? ["index.lock", "HEAD.lock", "ORIG_HEAD.lock"].map((name) => join(adminDir, name)) : [];
    const common = commonDirOf(this.project.cwd);
    return [...own, ...(common ? [join(common, "refs/heads", `${this.branch}.lock`)] : [])].filter(existsSync);
  }

  /** Call only when any lock is known to be a dead git's. */
  removeStaleLocks(): void {
    for (const lock of this.locks) rmSync(lock, { force: true });
  }

  /** Removes an index that isn't one, so that it is made again. */
  dropDamagedIndex(): void {
    if (!this.isWhole) return;
    const index = openSync(this.adminFile("index"), "r");
    const signature = Buffer.alloc(INDEX_SIGNATURE.length);
    readSync(index, signature);
    closeSync(index);
    if (signature.toString() !== INDEX_SIGNATURE) rmSync(this.adminFile("index"));
  }

  /** Links the folder to its record again, after one was moved or the link was deleted. Move a `.git` folder away first. */
  relink(): void {
    const named = gitDirOf(this.path);
    const record = worktreeRecordsOf(this.project.cwd).find((candidate) => {
      const folder = recordedFolder(candidate);
      return folder === realPathOf(this.path) || (candidate === named && !existsSync(folder ?? ""));
    });
    if (record) link(this.path, record);
  }

  /** Gives the folder a new record and index, where it lacks them. No file in it changes. */
  async readopt(head: string): Promise<void> {
    if (!this.adminDir) {
      const spare = new Worktree(this.project, `${this.path}.spare`, this.branch);
      await spare.register(head);
      link(this.path, spare.adminFile("."));
      await removeFolder(spare.path);
      this.#shareKeys();
    }
    const isBorn = await this.git.test(["rev-parse", "--verify", "--quiet", "HEAD"]);
    await this.git.run([...NO_HOOKS, "read-tree", isBorn ? "HEAD" : head]);
    // The files outside a sparse checkout would otherwise pass for deleted.
    if (this.isSparse) await this.git.run([...NO_HOOKS, "sparse-checkout", "reapply"], { expect: [0, 128] });
  }

  get hasSubmodules(): boolean {
    return existsSync(join(this.path, ".gitmodules"));
  }

  /** The commits that are being merged into HEAD. */
  get mergeHeads(): string[] {
    return ifExists(() => readFileSync(this.adminFile("MERGE_HEAD"), "utf8").split("\n").filter(Boolean)) ?? [];
  }

  get isSparse(): boolean {
    return this.hasAdminFile("info/sparse-checkout");
  }

  /** Adds the worktree with no files yet, which is quick. If the branch is gone, it starts again at `head`. */
  async register(head: string): Promise<void> {
    if (this.adminDir) return;
    this.#dropOriginalsRecord();
    const exists = await tipOf(this.project, this.branch);
    const holder = exists && (await checkoutOf(this.project, this.branch));
    if (holder) {
      throw new VibeError(
        "git_failed",
        `${this.branch} is checked out in ${holder}. Switch away from it there, then resume.`,
      );
    }
    mkdirSync(dirname(this.path), { recursive: true });
    const target = exists ? [this.path, this.branch] : ["-b", this.branch, this.path, head];
    // Forced twice, git replaces its record of a folder that is gone, even one that it was killed while adding.
    await this.project.run([...NO_HOOKS, "worktree", "add", "--force", "--force", "--no-checkout", ...target]);
  }

  async populate(): Promise<void> {
    if (this.isWhole) return;
    this.#shareKeys();
    await this.git.run([...NO_HOOKS, ...ON_EVERY_CORE, "reset", "--hard", "--quiet", "--no-recurse-submodules"]);
  }

  /** Points HEAD at the run's branch, wherever an agent or a landing left it. No file changes. */
  async attach(): Promise<void> {
    await this.git.run([...NO_HOOKS, "symbolic-ref", "HEAD", `refs/heads/${this.branch}`]);
  }

  /** Removes the folder and the branch. */
  async remove(): Promise<void> {
    await this.removeFolder();
    await this.project.run([...NO_HOOKS, "branch", "-D", this.branch]).catch(async (error: unknown) => {
      if (await tipOf(this.project, this.branch)) throw error;
    });
  }

  /** Links are removed, never followed. */
  async removeFolder(): Promise<void> {
    this.removeStaleLocks();
    // Renamed first, so that a removal which is cut short never looks like somebody's edits.
    const doomed = `${this.path}.removing`;
    await removeFolder(doomed);
    await onceFree(5000, () => ifExists(() => renameSync(this.path, doomed)));
    await removeFolder(doomed);
    this.#dropOriginalsRecord();
    await this.project.run(["worktree", "remove", "--force", "--force", this.path], { expect: [0, 128] });
  }

  /** git-crypt looks for its keys in each worktree's own folder. A link, so that locking the checkout locks this too. */
  #shareKeys(): void {
    const folders = [gitDirOf(this.project.cwd), commonDirOf(this.project.cwd)];
    const keys = folders.flatMap((folder) => (folder ? join(folder, "git-crypt") : [])).find(existsSync);
    if (!keys) return;
    rmSync(this.adminFile("git-crypt"), { force: true });
    symlinkSync(keys, this.adminFile("git-crypt"), "junction");
  }

  /** A copy of a project has a record of the original's worktree, which would keep the branch checked out. */
  #dropOriginalsRecord(): void {
    for (const record of worktreeRecordsOf(this.project.cwd)) {
      const folder = recordedFolder(record);
      if (folder && realPathOf(this.path).startsWith(`${folder}-`) && recordOf(folder) !== record) {
        rmSync(record, { recursive: true, force: true });
      }
    }
  }
}

/** The folder in which a branch is checked out, if any. One that is gone, or is another repository's, doesn't count. */
export async function checkoutOf(git: Git, branch: string): Promise<string | undefined> {
  const entries = (await git.text(["worktree", "list", "--porcelain"])).split("\n\n").map((entry) => entry.split("\n"));
  const common = commonDirOf(git.cwd);
  for (const [first = "", ...lines] of entries) {
    if (!lines.includes(`branch refs/heads/${branch}`)) continue;
    const folder = realPathOf(first.replace(/^worktree /, ""));
    // For a submodule, or with a separate git folder, git lists that folder in place of the checkout.
    if (folder === common) return gitDirOf(git.cwd) === common ? git.cwd : mainCheckoutOf(git, common);
    if (commonDirOf(folder) === common) return folder;
  }
  return undefined;
}

async function mainCheckoutOf(git: Git, common: string): Promise<string | undefined> {
  const configured = await git.text(["config", "--file", join(common, "config"), "core.worktree"], { expect: [0, 1] });
  return configured ? realPathOf(resolve(common, configured)) : undefined;
}
