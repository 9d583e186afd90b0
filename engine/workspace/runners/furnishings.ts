// What a clone gets from home beside the run's commits: git's settings, the hooks, submodules and the files of `copy`.
import { once } from "node:events";
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { isAbsolute, join, resolve } from "node:path";
import type { Writable } from "node:stream";
import { text } from "node:stream/consumers";
import { listNames } from "../../contract/wording.ts";
import { GITLINK } from "../../git/diff.ts";
import { commonDirOf } from "../../git/git-dirs.ts";
import type { Git } from "../../git/git.ts";
import { indexEntries } from "../../git/index-entries.ts";
import { statsAt } from "../../git/on-disk.ts";
import type { Worktree } from "../../git/worktree.ts";
import { homeOf } from "../../system/environment.ts";
import { ifExists, isInside } from "../../system/files.ts";
import { Program } from "../../system/program.ts";

/** Files of one folder here, for one there. */
export interface Parcel {
  from: string;
  paths: string[];
}

export interface Furnishings {
  /** As lines of `info/exclude`, and of `config`. */
  excludes: string;
  config: string;
  shallow: string;
  /** These two are for the clone. */
  submodules: Parcel;
  borrowedHooks: Parcel;
  /** For a folder beside it. */
  hooks: Parcel | undefined;
  warnings: string[];
}

/** @param worktree Its git must see the user's own settings for hooks. */
export async function furnishingsOf(worktree: Worktree, hooksThere: string): Promise<Furnishings> {
  const { git, project } = worktree;
  const common = commonDirOf(project.cwd) ?? "";
  const setting = (key: string, ...type: string[]): Promise<string> =>
    git.text(["config", ...type, "--get", key], { expect: [0, 1] });
  const [name, email, ignoreFile, hooksPath, entries] = await Promise.all([
    setting("user.name"),
    setting("user.email"),
    setting("core.excludesFile", "--path"),
    setting("core.hooksPath", "--path"),
    indexEntries(git),
  ]);
  const usualIgnoreFile = join(git.env.XDG_CONFIG_HOME || join(homeOf(git.env), ".config"), "git", "ignore");
  const submodules = entries.filter(({ mode }) => mode === GITLINK).map(({ path }) => path);
  const isInTree = hooksPath !== "" && !isAbsolute(hooksPath) && isInside(git.cwd, resolve(git.cwd, hooksPath));
  // A hooks folder that is ignored, as Husky's is, is only in the user's checkout.
  const isBorrowed = isInTree && !existsSync(join(git.cwd, hooksPath)) && existsSync(join(project.cwd, hooksPath));
  const hooksFolder = resolve(project.cwd, hooksPath || join(common, "hooks"));
  const isHook = (entry: string): boolean => !entry.endsWith(".sample") && existsSync(join(hooksFolder, entry));
  const hooks = isInTree ? [] : (ifExists(() => readdirSync(hooksFolder)) ?? []).filter(isHook);
  const config = { user: { name, email }, core: { hooksPath: isInTree ? hooksPath : hooksThere }, gc: { auto: "0" } };
  return {
    excludes: [ignoreFile || usualIgnoreFile, join(common, "info", "exclude")].map(textOf).join("\n"),
    config: Object.entries(config)
      .flatMap(([section, values]) => [
        `[${section}]`,
        ...Object.entries(values).flatMap(([key, value]) => (value ? `${key} = ${JSON.stringify(value)}` : [])),
      ])
      .join("\n"),
    shallow: textOf(join(common, "shallow")),
    submodules: { from: git.cwd, paths: submodules },
    borrowedHooks: { from: project.cwd, paths: isBorrowed ? [hooksPath.replace(/^\.\/|\/$/g, "")] : [] },
    hooks: hooks.length > 0 ? { from: hooksFolder, paths: hooks } : undefined,
    warnings: [
      ...(submodules.length > 0
        ? [`On a runner, a change to a submodule is kept but doesn't land: ${listNames(submodules)}.`]
        : []),
      ...(await warnOfFilters(git)),
    ],
  };
}

async function warnOfFilters(git: Git): Promise<string[]> {
  const files = await git.fields(["ls-files", "-z", "--", ":(attr:filter=lfs)", ":(attr:filter=git-crypt)"]);
  if (files.length === 0) return [];
  return [
    `On a runner, these files are as git stores them, and not as LFS or git-crypt gives them: ${listNames(files)}.`,
  ];
}

function textOf(file: string): string {
  return ifExists(() => readFileSync(file, "utf8")) ?? "";
}

/** Less what is gone, or would be read through a link, which may have come from the runner. */
export function pathsWithin({ from, paths }: Parcel): string[] {
  return paths.filter((path) => statsAt(from, path));
}

/** As an archive. A repository's own folder stays here, since it can name a remote with its password. */
export async function writeParcel(
  { from, paths }: Parcel,
  git: Git,
  output: Writable,
  ...options: string[]
): Promise<void> {
  const input = paths.map((path) => `./${path}\0`).join("");
  const args = ["-c", "-f", "-", ...options, "--exclude=.git", "--null", "-T", "-"];
  const env = { ...git.env, COPYFILE_DISABLE: "1" };
  const tar = new Program({ command: "tar", args, env, cwd: from }, { stdio: "pipe" });
  const { stdin, stdout, stderr } = tar.pipes;
  stdin.end(input);
  stdout.pipe(output).once("close", () => stdout.destroy());
  const [exit, said] = await Promise.all([tar.exited, text(stderr), once(stdout, "close")]);
  if (exit.code !== 0) throw new Error(`tar ${exit.description}. ${said}`.trim());
}
