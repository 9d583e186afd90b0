import { homedir } from "node:os";
import { delimiter, join, resolve } from "node:path";
import { system } from "./os/index.ts";

export type Environment = Record<string, string>;

/** Set by Electron, by an AppImage, by Vibe for another run, or by git for a hook that started Vibe. */
const FROM_LAUNCH = new RegExp(
  [
    "^ELECTRON_",
    "^(CHROME_DESKTOP|ORIGINAL_XDG_CURRENT_DESKTOP)$",
    "^(APPIMAGE|APPDIR|ARGV0|OWD)$",
    "^VIBE_(RUN|PROJECT|PORT|PROCESS|PROFILE(_\\w+)?)$",
    "^GIT_(DIR|WORK_TREE|INDEX_FILE|PREFIX|COMMON_DIR|OBJECT_DIRECTORY)$",
  ].join("|"),
);

/** Set by `npm start` and `npx`. They would make a project's own npm act on Vibe's package. */
const FROM_NPM = new RegExp(
  [
    "^(INIT_CWD|NODE|COLOR)$",
    "^npm_(package_|lifecycle_|command$|execpath$|node_execpath$)",
    "^npm_config_((local_|global_)?prefix|user_agent|npm_version|node_gyp|init_module|loglevel)$",
  ].join("|"),
);

const NPM_PATH_ENTRY = /node_modules[\\/]\.bin$|node-gyp-bin$/;

/** The environment as the user has it, less what starting Vibe added. */
export function userEnvironment(launched: NodeJS.ProcessEnv): Environment {
  const byNpm = launched.npm_execpath !== undefined;
  const kept: Environment = {};
  for (const [name, value] of Object.entries(launched)) {
    if (value === undefined || FROM_LAUNCH.test(name) || (byNpm && FROM_NPM.test(name))) continue;
    kept[name] = value;
  }
  const env = system.programs.adapt(kept);
  if (byNpm) dropEntries(env, "PATH", (entry) => NPM_PATH_ENTRY.test(entry));
  const { APPDIR: appImage, ORIGINAL_XDG_CURRENT_DESKTOP: desktop } = launched;
  if (appImage) {
    for (const name of ["PATH", "LD_LIBRARY_PATH", "XDG_DATA_DIRS", "GSETTINGS_SCHEMA_DIR"]) {
      dropEntries(env, name, (entry) => entry === "" || entry.startsWith(appImage));
    }
  }
  if (desktop) env.XDG_CURRENT_DESKTOP = desktop;
  return env;
}

function dropEntries(env: Environment, name: string, unwanted: (entry: string) => boolean): void {
  const kept = env[name]?.split(delimiter).filter((entry) => !unwanted(entry)) ?? [];
  if (kept.length > 0) env[name] = kept.join(delimiter);
  else delete env[name];
}

/** @param patterns Names of variables. One that ends in `*` stands for all that begin so. */
export function isNamedBy(patterns: string[], name: string): boolean {
  return patterns.some((pattern) => (pattern.endsWith("*") ? name.startsWith(pattern.slice(0, -1)) : name === pattern));
}

export function homeOf(env: Partial<Environment>): string {
  return system.files.homeVariables.map((name) => env[name]).find(Boolean) ?? homedir();
}

export function dataDirOf(env: Partial<Environment>): string {
  if (env.VIBE_DATA_DIR) return resolve(env.VIBE_DATA_DIR);
  return env.LOCALAPPDATA ? join(env.LOCALAPPDATA, "vibe") : join(homeOf(env), ".local", "share", "vibe");
}
