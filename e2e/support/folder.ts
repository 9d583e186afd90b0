import { execFileSync } from "node:child_process";
import { existsSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, resolve } from "node:path";

/** Contents by path. An object is written as JSON, and text that begins with `#!` is made executable. */
export type Files = Record<string, string | object>;

/** A folder of a world: the project, a worktree, the home folder. */
export class Folder {
  readonly path: string;
  readonly #env: Record<string, string>;

  constructor(path: string, env: Record<string, string>) {
    this.path = path;
    this.#env = env;
  }

  file(name: string): string {
    return resolve(this.path, name);
  }

  has(name: string): boolean {
    return existsSync(this.file(name));
  }

  read(name: string): string {
    return readFileSync(this.file(name), "utf8");
  }

  write(files: Files): void {
    for (const [name, content] of Object.entries(files)) {
      const text = typeof content === "string" ? content : JSON.stringify(content, null, 2);
      mkdirSync(dirname(this.file(name)), { recursive: true });
      writeFileSync(this.file(name), text, { mode: text.startsWith("#!") ? 0o755 : 0o644 });
    }
  }

  /** Gives git's output without its last line break, and throws if git fails. */
  git(...args: string[]): string {
    return execFileSync("git", args, { cwd: this.path, env: this.#env, encoding: "utf8", stdio: "pipe" }).trimEnd();
  }

  /** Writes the files, commits them alone and with no hooks, and gives the commit. */
  commit(files: Files, message = "A commit of the user's"): string {
    this.write(files);
    this.git("add", "--force", "--", ...Object.keys(files));
    this.git("commit", "--quiet", "--no-verify", "--message", message, "--", ...Object.keys(files));
    return this.git("rev-parse", "HEAD");
  }
}
