import { existsSync, lstatSync, mkdirSync, readFileSync, renameSync, rmSync } from "node:fs";
import { rm } from "node:fs/promises";
import { dirname, join, resolve } from "node:path";
import { VibeError } from "../contract/errors.ts";
import { ifExists, realPathOf } from "../system/files.ts";
import { Git, NO_HOOKS } from "./git.ts";
import { tipOf } from "./repository.ts";

/** A run's own checkout, on its own branch. */
export class Worktree {
  readonly path: string;
  readonly branch: string;
  /** Runs inside the worktree. */
  readonly git: Git;
  readonly #project: Git;

  constructor(project: Git, path: string, branch: string) {
    this.path = path;
    this.branch = branch;
    this.#project = project;
    // Without a ceiling, a worktree that lost its `.git` would be taken for part of a repository above it.
    this.git = new Git(path, { ...project.env, GIT_CEILING_DIRECTORIES: dirname(path) });
  }

  /** The worktree's own folder inside the repository, or undefined if the two aren't linked. */
  get adminDir(): string | undefined {
    if (!this.#isFolder()) return undefined;
    const link = ifExists(() => readFileSync(join(this.path, ".git"), "utf8"));
    const target = /^gitdir: (.+)/.exec(link ?? "")?.[1];
    return target && existsSync(resolve(this.path, target)) ? resolve(this.path, target) : undefined;
  }

  /** False too for one whose first checkout was cut short, since git writes the index last. */
  get isWhole(): boolean {
    return this.hasAdminFile("index");
  }

  hasAdminFile(name: string): boolean {
    const { adminDir } = this;
    return adminDir !== undefined && existsSync(join(adminDir, name));
  }

  /** Links the folder to the repository again, after the project was moved or the link was deleted. */
  async repair(): Promise<void> {
    if (!this.#isFolder() || this.adminDir) return;
    await this.#project.run(["worktree", "repair", this.path], { expect: [0, 1, 128] });
  }

  /** Call only when no process of the run is alive: then any lock is a dead git's. */
  removeStaleLocks(): void {
    const { adminDir } = this;
    if (!adminDir) return;
    for (const lock of ["index.lock", "HEAD.lock", `../../refs/heads/${this.branch}.lock`]) {
      rmSync(join(adminDir, lock), { force: true });
    }
  }

  /** Adds the worktree with no files yet, which is quick. If the branch is gone, it starts again at `head`. */
  async register(head: string): Promise<void> {
    if (this.adminDir) return;
    const exists = await tipOf(this.#project, this.branch);
    const holder = exists && (await checkoutOf(this.#project, this.branch));
    if (holder && holder !== realPathOf(this.path)) {
      throw new VibeError(
        "git_failed",
        `${this.branch} is checked out in ${holder}. Switch away from it there, then resume.`,
      );
    }
    mkdirSync(dirname(this.path), { recursive: true });
    // Whatever is here isn't a checkout that git can read, so nothing proves that it is safe to delete.
    ifExists(() => renameSync(this.path, `${this.path}-set-aside-${Date.now()}`));
    const target = exists ? [this.path, this.branch] : ["-b", this.branch, this.path, head];
    // Forced twice, git replaces its record of a folder that is gone, even one that it was killed while adding.
    await this.#project.run([...NO_HOOKS, "worktree", "add", "--force", "--force", "--no-checkout", ...target]);
  }

  async populate(): Promise<void> {
    if (!this.isWhole) await this.git.run([...NO_HOOKS, "reset", "--hard", "--quiet", "--no-recurse-submodules"]);
  }

  /** Points HEAD at the run's branch, wherever an agent or a landing left it. No file changes. */
  async attach(): Promise<void> {
    await this.git.run([...NO_HOOKS, "symbolic-ref", "HEAD", `refs/heads/${this.branch}`]);
  }

  /** Removes the folder and the branch. Links are removed, never followed. */
  async remove(): Promise<void> {
    await rm(this.path, { recursive: true, force: true, maxRetries: 3 });
    await this.#project.run(["worktree", "remove", "--force", "--force", this.path], { expect: [0, 128] });
    await this.#project.run([...NO_HOOKS, "branch", "-D", this.branch]).catch(async (error: unknown) => {
      if (await tipOf(this.#project, this.branch)) throw error;
    });
  }

  #isFolder(): boolean {
    return ifExists(() => lstatSync(this.path))?.isDirectory() ?? false;
  }
}

/** The folder in which a branch is checked out, if any. */
export async function checkoutOf(git: Git, branch: string): Promise<string | undefined> {
  const entries = (await git.text(["worktree", "list", "--porcelain"])).split("\n\n").map((entry) => entry.split("\n"));
  const [first] = entries.find((lines) => lines.includes(`branch refs/heads/${branch}`)) ?? [];
  return first && realPathOf(first.replace(/^worktree /, ""));
}
