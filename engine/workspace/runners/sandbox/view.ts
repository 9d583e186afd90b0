// Which files a sandbox sees. The user's home folder is hidden whole, since no list could name every key in it, and only
// the programs in it are shown again. All else on the machine can be read, and not written.
import { existsSync, mkdirSync, readdirSync, readFileSync, readlinkSync, realpathSync, statSync } from "node:fs";
import { userInfo } from "node:os";
import { basename, delimiter, dirname, isAbsolute, join, relative, resolve } from "node:path";
import type { SandboxConfig } from "../../../contract/sandbox.ts";
import { commonDirOf } from "../../../git/git-dirs.ts";
import { homeOf, type Environment } from "../../../system/environment.ts";
import { ifExists, isInside, realPathOf } from "../../../system/files.ts";
import { system } from "../../../system/os/index.ts";
import { runnerFailure } from "../runner.ts";

export interface View {
  /** The deepest path in these three decides. */
  hidden: string[];
  readable: string[];
  writable: string[];
  /** Each link to make there, and where it leads. A relative name is in the sandbox's own home folder. */
  links: Record<string, string>;
}

export interface Machine {
  env: Environment;
  dataDir: string;
  /** The folder of Vibe's own built programs. */
  programs: string;
  /** The user's checkout. */
  root: string | undefined;
  config: SandboxConfig;
  /** Of every agent, since a run can change its own while the sandbox is up. */
  agents: { programs: string[]; logins: string[]; folders: Record<string, string>; variables: string[] };
}

type Secrets = Pick<Machine, "env" | "dataDir" | "root" | "agents">;

/** In the home folder. Version managers look for these there. */
const TOOLCHAINS = [
  [".nvm", ".volta", ".fnm", ".local/share/fnm", ".nodenv", ".bun/bin", ".bun/install/global", ".deno/bin"],
  [".pyenv", ".local/share/uv/python", ".local/share/uv/tools", ".local/share/pipx", ".local/pipx", ".local/lib"],
  [".rustup", ".cargo/bin", ".rbenv", ".rvm", ".sdkman/candidates", ".cache/ms-playwright"],
  [".asdf", ".tool-versions", ".local/share/mise", ".nix-profile"],
].flat();

/** Hidden even inside a folder that is shown. */
const KEYS = [
  [".ssh", ".gnupg", ".netrc", ".git-credentials", ".config/git/credentials", ".config/gh", ".npmrc", ".pypirc"],
  [".aws", ".azure", ".config/gcloud", ".kube", ".docker/config.json", ".cargo/credentials.toml"],
].flat();
const KEY_VARIABLE =
  /^(KUBECONFIG|GNUPGHOME|(DOCKER|CLOUDSDK)_CONFIG|(GH|AZURE)_CONFIG_DIR|GOOGLE_APPLICATION_CREDENTIALS|AWS_\w+_FILE|XDG_(RUNTIME_DIR|(CONFIG|DATA|STATE)_HOME))$/;
const CERTIFICATE_VARIABLE = /^(NODE_EXTRA_CA_CERTS|SSL_CERT_(FILE|DIR)|\w+_CA_BUNDLE)$/;
/** Hiding a folder on Linux leaves an empty one, so the sandbox has a /tmp of its own. */
const ON_LINUX = ["/tmp", "/var/tmp", "/run/user", "/run/secrets", "/mnt/c/Users"];
const BESIDE_BIN = ["lib", "lib64", "libexec", "include", "pyvenv.cfg"];

/** @param place The one folder that is the sandbox's to write, beside those that the user names. */
export function viewOf(machine: Machine, place: string): View {
  const { env, dataDir, root, config, agents } = machine;
  const home = realPathOf(homeOf(env));
  const inHome = (name: string): string => join(home, name);
  const common = root && commonDirOf(root);
  const hidden = hiddenOn(machine);

  const caches = (config.write ?? []).map((path) => requireWritable(machine, path));
  // Anything inside a cache may be a link that an earlier run left there.
  const isSafe = (path: string): boolean => !caches.some((cache) => cache !== path && isInside(cache, path));
  for (const path of caches.filter(isSafe)) if (!existsSync(path)) mkdirSync(path, { recursive: true });
  const writable = realPathsOf([place, ...caches.filter(isSafe)]);

  const installed = ["agents", "runtime"].map((name) => join(dataDir, name));
  for (const folder of installed) mkdirSync(folder, { recursive: true });
  const linked = [...TOOLCHAINS.map(inHome), ...(config.read ?? []).map((path) => expandHome(path, home))];
  const bins = (env.PATH ?? "").split(delimiter).filter((folder) => isAbsolute(folder) && isSafe(folder));
  const isHidden = (path: string): boolean => hidden.some((folder) => isInside(folder, path));
  const programs = [process.execPath, ...agents.programs].filter(isSafe);
  const commands = realPathsOf(bins).filter(isHidden).flatMap(linksIn).filter(isSafe).filter(isProgram);
  const shown = [
    linked,
    Object.values(agents.folders),
    pathsNamed(env, CERTIFICATE_VARIABLE),
    bins.flatMap(withLibraries),
    [...programs, ...realPathsOf(programs)].flatMap((file) => installOf(file) ?? [file, dirname(file)]),
    // What lies beside a script that is linked from a project or a folder of downloads is no part of it.
    realPathsOf(commands).flatMap((file) => installOf(file) ?? file),
    commands.map((file) => resolve(dirname(file), readlinkSync(file))),
    installed,
    linksIn(join(dataDir, "agents")),
    machine.programs,
    root && common ? [root, ...objectFoldersOf(join(common, "objects"))] : [],
  ]
    .flat()
    // Only Electron takes the app's archive for a folder.
    .map((path) => path.replace(/\/app\.asar(\/.*)?$/, ""))
    .filter(isSafe);
  const wanted = [...new Set([...shown.filter((path) => existsSync(path)), ...realPathsOf(shown)])].filter(
    (path) => isHidden(path) && !hidden.includes(realPathOf(path)) && !isInside(realPathOf(path), home),
  );
  // Nothing can be mounted on a link, and one in a folder that is shown is there already.
  const real = wanted.filter((path) => realPathOf(path) === path);
  const readable = wanted.filter(
    (path) => real.includes(path) || !isShown({ hidden, readable: real, writable: [], links: {} }, path),
  );

  const odd = [...hidden, ...writable].find((path) => /[*?[\]]/.test(path));
  if (odd) throw runnerFailure(`The sandbox would take the path ${odd} for a pattern. Rename it, without * ? [ or ].`);
  const fromHome = [...linked, ...caches].filter((path) => path !== home && isInside(home, path) && existsSync(path));
  const links = Object.fromEntries(fromHome.map((path) => [relative(home, path), realPathOf(path)]));
  // The library shows only real paths, so a link that leads to one is hidden with its folder.
  for (const path of [...shown, ...caches].filter((each) => existsSync(each) && isHidden(each)).toSorted())
    if (realPathOf(path) !== path) links[path] = realPathOf(path);
  // The library would leave a cache read-only in a folder that is shown again, unless the cache has a rule of its own.
  const covered = writable.filter((path) => readable.some((folder) => folder !== path && isInside(folder, path)));
  return { hidden: [...hidden, ...covered], readable, writable, links: { ...agents.folders, ...links } };
}

/** Whether a sandbox can read the path. */
export function isShown({ hidden, readable, writable }: View, path: string): boolean {
  const depthIn = (folders: string[]): number =>
    Math.max(0, ...folders.map((folder) => (isInside(folder, path) ? folder.length : 0)));
  return depthIn([...readable, ...writable]) >= depthIn(hidden);
}

/** Why `sandbox.write` can't have the path: through it, a run could loosen its own sandbox or go round its gate. */
export function whyNotWritable(
  { env, dataDir, root }: Pick<Machine, "env" | "dataDir" | "root">,
  entry: string,
): string | undefined {
  const home = realPathOf(homeOf(env));
  const path = realPathOf(expandHome(entry, home));
  const overlaps = (other: string): boolean => isInside(path, realPathOf(other)) || isInside(realPathOf(other), path);
  const fact =
    (isInside(path, home) && "holds your home folder") ||
    (overlaps(dataDir) && "has Vibe's own files") ||
    (recordsOf(root).some(overlaps) && "has the project's own records") ||
    (KEYS.some((name) => overlaps(join(home, name))) && "is where keys are kept");
  return fact ? `The sandbox may not write ${entry}, which ${fact}. Name a cache's own folder.` : undefined;
}

/** Why `sandbox.read` would not show the path. */
export function whyNotReadable(machine: Secrets, entry: string): string | undefined {
  const home = realPathOf(homeOf(machine.env));
  const path = realPathOf(expandHome(entry, home));
  if (!isInside(path, home) && !hiddenOn(machine).includes(path)) return undefined;
  return `The sandbox never shows ${entry} whole, since keys are kept there. Name only what a run needs of it, or give a run a secret in a file of "copy".`;
}

function hiddenOn({ env, dataDir, root, agents }: Secrets): string[] {
  const home = realPathOf(homeOf(env));
  const folders = [home, ...accountHome(), dataDir, ...(system.name === "Linux" ? ON_LINUX : [])];
  const keys = [...KEYS.map((name) => join(home, name)), ...pathsNamed(env, KEY_VARIABLE), ...agents.logins];
  return realPathsOf([...folders, ...keys, ...recordsOf(root)]).filter((path) => path !== "/");
}

function pathsNamed(env: Environment, pattern: RegExp): string[] {
  return Object.entries(env).flatMap(([name, value]) => (pattern.test(name) ? value.split(delimiter) : []));
}

function requireWritable(machine: Machine, entry: string): string {
  const problem = whyNotWritable(machine, entry);
  if (problem) throw runnerFailure(`${problem} It is in "sandbox.write" in your config.`);
  return expandHome(entry, realPathOf(homeOf(machine.env)));
}

function recordsOf(root: string | undefined): string[] {
  const common = root && commonDirOf(root);
  return common ? [join(root, ".vibe"), common] : [];
}

function expandHome(path: string, home: string): string {
  return resolve(path.replace(/^~(?=\/|$)/, () => home));
}

/** `ssh` takes this one, whatever HOME says. A container's user may have no account. */
function accountHome(): string[] {
  try {
    return [userInfo().homedir];
  } catch {
    return [];
  }
}

/** Of those that exist and can be reached. */
function realPathsOf(paths: string[]): string[] {
  return [...new Set(paths.filter((path) => isAbsolute(path) && existsSync(path)).map((path) => realpathSync(path)))];
}

function linksIn(folder: string): string[] {
  const entries = existsSync(folder) && statSync(folder).isDirectory() && readdirSync(folder, { withFileTypes: true });
  return (entries || []).flatMap((entry) => (entry.isSymbolicLink() ? join(folder, entry.name) : []));
}

/** Not the whole of the folder above, where many tools keep their login. */
function withLibraries(folder: string): string[] {
  return basename(folder) === "bin" ? [folder, ...BESIDE_BIN.map((name) => join(dirname(folder), name))] : [folder];
}

function isProgram(path: string): boolean {
  const stats = existsSync(path) && statSync(path);
  return stats && stats.isFile() && (stats.mode & 0o111) !== 0;
}

/** What a program needs around it, if it lies as an installed one does. */
function installOf(file: string): string[] | undefined {
  const whole = /^.*?(\/node_modules|\.app)(?=\/)/.exec(file)?.[0];
  if (whole) return [whole];
  return basename(dirname(file)) === "bin" ? withLibraries(dirname(file)) : undefined;
}

/** A repository's objects, and those that it borrows. */
function objectFoldersOf(objects: string, depth = 0): string[] {
  const lines = (depth < 5 && ifExists(() => readFileSync(join(objects, "info/alternates"), "utf8"))) || "";
  const borrowed = lines.split("\n").filter((line) => line && !line.startsWith("#"));
  return [objects, ...borrowed.flatMap((line) => objectFoldersOf(resolve(objects, line), depth + 1))];
}
