import { mkdirSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { isDeepStrictEqual } from "node:util";
import { VibeError } from "../contract/errors.ts";
import type { Parsed } from "../contract/operations.ts";
import { ProjectConfig, UserConfig } from "../contract/settings.ts";
import { changeConfig, parseConfigValues, readConfig } from "../system/config-file.ts";
import { isInside, realPathOf, stampOf, statsOf } from "../system/files.ts";
import type { Store } from "./layout.ts";
import { withLock } from "./lock.ts";

type Values = Record<string, unknown>;

export function userConfigFile(dataDir: string): string {
  return join(dataDir, "config.json");
}

export function readUserConfig(dataDir: string): UserConfig {
  return readConfig(userConfigFile(dataDir), UserConfig);
}

/**
 * Gives the variables that the user's config names as a forge's `token_env`. It reads the text and not its meaning, since a
 * mistake elsewhere in the file must not hand a token to an agent.
 */
export function tokenNamesIn(dataDir: string): () => string[] {
  const file = userConfigFile(dataDir);
  let known = { stamp: "", names: [] as string[] };
  return () => {
    const stamp = stampOf(file);
    if (stamp === known.stamp) return known.names;
    const text = statsOf(file)?.isFile() ? readFileSync(file, "latin1") : "";
    // Without its zeros, UTF-16 reads as well.
    const entries = text.replaceAll("\0", "").matchAll(/token[_-]?env\W+(\w+)/gi);
    known = { stamp, names: [...entries].map(([, name = ""]) => name) };
    return known.names;
  };
}

/** `ignored` names the keys that only the user's own file may set. */
export function readProjectConfig(store: Store): { values: ProjectConfig; ignored: string[] } {
  // Read with the keys of both files, so that one in the wrong file is named for what it is and not as a misspelling.
  const all = readConfig(store.config, UserConfig);
  return { values: ProjectConfig.strip().parse(all), ignored: Object.keys(all).filter(isUserOnly) };
}

function isUserOnly(key: string): boolean {
  return key in UserConfig.shape && !(key in ProjectConfig.shape);
}

/** Sets keys, or removes those that are null, and leaves the rest of the file as it was written. */
export async function editConfig(
  { store, dataDir }: { store: Store; dataDir: string },
  { scope, values, expected }: Parsed<"configure">,
): Promise<void> {
  const file = scope === "project" ? store.config : userConfigFile(dataDir);
  if (scope === "project") {
    const refused = Object.keys(values).find((key) => isUserOnly(key) && values[key] !== null);
    if (refused) throw new VibeError("invalid_input", `A project can't set "${refused}". Set it in your own config.`);
    if (!isInside(store.root, realPathOf(file))) {
      throw new VibeError("bad_config", `${file} is a link to outside the project. Edit that file by hand.`);
    }
    store.ensure();
  }
  await editConfigFile(file, values, expected);
}

/** @param expected What the caller last saw of some keys, with null for one that wasn't set. */
export async function editConfigFile(file: string, values: Values, expected: Values = {}): Promise<void> {
  const given = parseConfigValues(withoutNulls(values), UserConfig);
  const removed = Object.entries(values).filter(([, value]) => value === null);
  mkdirSync(dirname(file), { recursive: true });
  await withLock(dirname(file), () =>
    changeConfig(file, UserConfig, (before: Values) => {
      const newer = Object.keys(expected).find((key) => !isDeepStrictEqual(before[key] ?? null, expected[key]));
      if (newer)
        throw new VibeError(
          "wrong_state",
          `"${newer}" has changed in ${file}, so nothing was saved. Look at it again.`,
        );
      return withoutNulls({ ...before, ...given, ...Object.fromEntries(removed) });
    }),
  );
}

function withoutNulls(values: Values): Values {
  return Object.fromEntries(Object.entries(values).filter(([, value]) => value !== null));
}
