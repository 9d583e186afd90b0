import { cpSync, rmSync } from "node:fs";
import type { Folder } from "../support/folder.ts";
import { World } from "../support/world.ts";

export interface Features {
  submodule: boolean;
  sparse: boolean;
  copy: boolean;
  setup: boolean;
  checks: boolean;
}

export const SUBMODULE = "vendor";
/** The first is ignored, and the second only untracked. */
export const COPIED = [".env", "local.json"];
/** The ignored folders that setup and the check make. */
export const DISPOSABLE = ["node_modules", "generated", "reports"];

const SETUP = "mkdir -p node_modules/tool generated && echo disposable | tee node_modules/tool/index.js >generated/out";
const CHECK = "mkdir -p reports && echo disposable >reports/out && test ! -e broken.txt";
const GIT_CONFIG = '[protocol "file"]\nallow = always\n[gc]\nauto = 0\n[core]\nfsync = none\n';

/** Makes each kind of repository once, and gives worlds that have a copy of one. */
export class Repositories {
  readonly #workshop = newWorld();
  readonly #templates = new Map<string, Folder>();

  worldWith(features: Features): World {
    const world = newWorld();
    const { project, data } = world;
    rmSync(project.path, { recursive: true });
    cpSync(this.#template(features).path, project.path, { recursive: true });
    if (features.copy) project.write(Object.fromEntries(COPIED.map((file) => [file, `the user's own ${file}\n`])));
    data.write({
      "config.json": {
        agent: "shell",
        copy: features.copy ? COPIED : [],
        setup: features.setup ? [SETUP] : [],
        checks: features.checks ? [CHECK] : [],
      },
    });
    return world;
  }

  close(): Promise<void> {
    return this.#workshop.close();
  }

  #template({ submodule, sparse }: Features): Folder {
    const name = `template-${submodule}-${sparse}`;
    const known = this.#templates.get(name);
    if (known) return known;

    const folder = this.#repository(name);
    if (submodule) {
      const origin = this.#repository(`${name}-origin`);
      origin.commit({ "code.txt": linesOf("code.txt") });
      folder.git("submodule", "--quiet", "add", origin.path, SUBMODULE);
    }
    const texts = ["a.txt", "src/b.txt", "src/c.txt", "docs/guide.txt", "settings.txt", "mine.txt"];
    folder.write({
      ...Object.fromEntries(texts.map((file) => [file, linesOf(file)])),
      "logo.bin": "\0\nlogo\n",
      ".gitignore": [".env", "*.log", "lib/", ...DISPOSABLE.map((disposable) => `${disposable}/`), ""].join("\n"),
    });
    folder.git("add", "--all");
    folder.git("commit", "--quiet", "--message", "First commit");
    // These two can be dropped or amended, by the user and by the agent.
    folder.commit({ "src/b.txt": `${linesOf("src/b.txt")}a later line\n` });
    folder.commit({ "news.txt": linesOf("news.txt") });
    if (sparse) folder.git("sparse-checkout", "set", "--cone", "src");
    this.#templates.set(name, folder);
    return folder;
  }

  #repository(name: string): Folder {
    const folder = this.#workshop.folder(name);
    folder.git("init", "--quiet", "--template=");
    return folder;
  }
}

function newWorld(): World {
  const world = new World({});
  world.home.write({ ".gitconfig": world.home.read(".gitconfig") + GIT_CONFIG });
  return world;
}

function linesOf(file: string): string {
  return [1, 2, 3].map((line) => `line ${line} of ${file}\n`).join("");
}
