import { readFileSync } from "node:fs";
import { join, posix } from "node:path";
import type { Proposal } from "../../contract/operations.ts";
import type { Git } from "../../git/git.ts";
import { listFiles } from "../../git/repository.ts";
import { statsOf } from "../../system/files.ts";
import { shellWord } from "../../system/shell-word.ts";

export type Commands = Pick<Proposal, "checks" | "setup">;

/** Gives commands that run in the folder, or undefined if it has nothing of this kind that one above doesn't cover. */
export type Toolchain = (folder: Folder) => Commands | undefined | Promise<Commands | undefined>;

/** The files in one folder of a project. */
export class Folder {
  /** From the top of the project, which is `.`. */
  readonly path: string;
  readonly #git: Git;

  constructor(git: Git, path: string) {
    this.#git = git;
    this.path = path;
  }

  /** The folders that hold this one, nearest first. */
  get above(): Folder[] {
    if (this.path === ".") return [];
    const parent = new Folder(this.#git, posix.dirname(this.path));
    return [parent, ...parent.above];
  }

  has(name: string): boolean {
    return statsOf(join(this.#git.cwd, this.path, name))?.isFile() ?? false;
  }

  /** Empty if there is no such file. */
  read(name: string): string {
    return this.has(name) ? new TextDecoder().decode(readFileSync(join(this.#git.cwd, this.path, name))) : "";
  }

  /** The folders below this one that have the file and match the globs. One that begins with `!` excludes. */
  async below(globs: string[], file: string): Promise<Folder[]> {
    const pathspecs = globs.flatMap((glob) => {
      const path = posix.join(this.path, glob.replace(/^!/, ""), file);
      return /^(\.\.)?\//.test(path) ? [] : [`:(glob${glob.startsWith("!") ? ",exclude" : ""})${path}`];
    });
    if (pathspecs.every((pathspec) => pathspec.startsWith(":(glob,exclude)"))) return [];
    const paths = (await listFiles(this.#git, pathspecs)).map((path) => posix.dirname(path));
    return paths.filter((path) => path !== this.path).map((path) => new Folder(this.#git, path));
  }
}

export function runIn(path: string, command: string): string {
  return path === "." ? command : `cd ${shellWord(path.replace(/^-/, "./-"))} && ${command}`;
}
