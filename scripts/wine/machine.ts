import { spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { closeSync, existsSync, mkdirSync, mkdtempSync, openSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import which from "which";
import { serveGit } from "./git-server.ts";

export const PACKAGE_ROOT = resolve(import.meta.dirname, "../..");
const TIMEOUT_MS = 10 * 60_000;
const HOW_TO = `This needs Wine, and Node for Windows:
  sudo apt-get install --no-install-recommends wine wine64
  micromamba create --prefix FOLDER --platform win-64 --override-channels --channel conda-forge nodejs=20
  npm run wine -- FOLDER`;

export interface Started {
  /** Linux's, not Wine's. */
  pid: number;
  /** Both outputs so far. */
  output: () => string;
  ended: Promise<number | null>;
}

export function toWindows(path: string): string {
  return `Z:${path.replaceAll("/", "\\")}`;
}

/** Debian keeps these off the PATH. */
function wineProgram(name: string): string | null {
  return which.sync(name, { path: `${process.env.PATH}:/usr/lib/wine`, nothrow: true });
}

/** A new Windows under Wine, in a temporary folder, which shares no setting with this machine's user. */
export class Machine {
  readonly root: string;
  readonly #wine: string;
  readonly #node: string;
  readonly #env: Record<string, string>;
  #outputs = 0;

  constructor(nodeFolder = "") {
    const wine = wineProgram("wine64") ?? wineProgram("wine");
    this.#node = resolve(nodeFolder, "node.exe");
    if (!wine || !existsSync(this.#node)) throw new Error(HOW_TO);
    this.#wine = wine;
    // With a space, as many a user's folder has.
    this.root = mkdtempSync(join(tmpdir(), "vibe wine-"));
    const preload = toWindows(join(import.meta.dirname, "git-preload.cjs"));
    this.#env = {
      HOME: this.folder("home"),
      WINEPREFIX: this.folder("prefix"),
      WINEDEBUG: "-all",
      WINEDLLOVERRIDES: "mscoree=;mshtml=;winemenubuilder.exe=",
      WINEPATH: [resolve(nodeFolder), this.folder("bin")].map(toWindows).join(";"),
      NODE_OPTIONS: `--require ${JSON.stringify(preload)}`,
      VIBE_DATA_DIR: toWindows(this.folder("data")),
    };
  }

  async boot(): Promise<void> {
    writeFileSync(join(this.root, "bin", "git.exe"), "");
    writeFileSync(join(this.root, "home", ".gitconfig"), "[user]\nname = Test User\nemail = test@example.com\n");
    this.#env.GIT_SERVER = await serveGit(this.folder("home"));
    this.#tellServer("--persistent");
    await this.#start(["wineboot", "--init"], this.root).ended;
    await this.#start(["winecfg", "-v", "win10"], this.root).ended;
  }

  folder(name: string): string {
    mkdirSync(join(this.root, name), { recursive: true });
    return join(this.root, name);
  }

  node(args: string[], cwd = this.root, env: Record<string, string> = {}): Started {
    return this.#start([this.#node, ...args], cwd, env);
  }

  /** Ends every process of this Windows, and no other. */
  close(): void {
    this.#tellServer("--kill");
    this.#tellServer("--wait");
    rmSync(this.root, { recursive: true, force: true });
  }

  #tellServer(request: string): void {
    spawnSync(wineProgram("wineserver") ?? "wineserver", [request], { env: this.#env, stdio: "ignore" });
  }

  /** On files, since Node under Wine dies on a Linux pipe. */
  #start(args: string[], cwd: string, env: Record<string, string> = {}): Started {
    const file = join(this.folder("outputs"), String((this.#outputs += 1)));
    writeFileSync(`${file}.in`, "");
    const [input, output] = [openSync(`${file}.in`, "r"), openSync(file, "a")];
    const options = { cwd, env: { ...this.#env, ...env }, timeout: TIMEOUT_MS };
    const child = spawn(this.#wine, args, { ...options, stdio: [input, output, output] });
    [input, output].forEach(closeSync);
    const ended = once(child, "exit").then(() => child.exitCode);
    return { pid: child.pid ?? 0, output: () => readFileSync(file, "utf8"), ended };
  }
}
