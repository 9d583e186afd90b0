// Git for files that came from a runner, which must never be run on this machine.
import { spawnSync } from "node:child_process";
import { delimiter, isAbsolute } from "node:path";
import { system } from "../system/os/index.ts";
import { shellWord } from "../system/shell-word.ts";
import type { Git } from "./git.ts";
import { Worktree } from "./worktree.ts";

const DRIVERS = String.raw`^(filter\..*\.(clean|smudge|process)|merge\..*\.driver)$`;

/** It has no hooks, and finds no program in the folder that it works in. */
export function wary(project: Git): Git {
  const first = Number(project.env.GIT_CONFIG_COUNT) || 0;
  const settings = [
    ["core.hooksPath", system.files.nowhere],
    ["core.fsmonitor", "false"],
    ...driversFromCheckout(project),
  ];
  const variables = settings.flatMap(([key, value], index) => [
    [`GIT_CONFIG_KEY_${first + index}`, key],
    [`GIT_CONFIG_VALUE_${first + index}`, value],
  ]);
  return withFixedPath(project).with({
    ...Object.fromEntries(variables),
    GIT_CONFIG_COUNT: String(first + settings.length),
  });
}

/** The same worktree with the user's own settings for hooks, which is only for asking what those are. */
export function asConfigured(project: Git, { path, branch }: Worktree): Worktree {
  return new Worktree(withFixedPath(project), path, branch);
}

function withFixedPath(git: Git): Git {
  return git.with({ PATH: (git.env.PATH ?? "").split(delimiter).filter(isAbsolute).join(delimiter) });
}

/** A filter or a merge driver is often a script in the project. Started in the user's checkout, it is the user's copy. */
function driversFromCheckout({ cwd, env }: Git): string[][] {
  const { stdout } = spawnSync(system.programs.startable("git", env), ["config", "-z", "--get-regexp", DRIVERS], {
    cwd,
    env,
    encoding: "utf8",
    windowsHide: true,
  });
  const enter = `vibe_from=$PWD; [ -d .git ] || cd ${shellWord(cwd).replaceAll("%", "%%")} || exit; `;
  return (stdout ?? "").split("\0").flatMap((entry) => {
    const [, key = "", command = ""] = /^(.*)\n([^]+)$/.exec(entry) ?? [];
    // git fills in no placeholder for a long-running filter. A merge driver's are files where it would have started.
    const lead = key.endsWith(".process") ? enter.replaceAll("%%", "%") : enter;
    return command ? [[key, lead + command.replace(/(["']?)%([OAB])\1/g, '"$vibe_from/%$2"')]] : [];
  });
}
