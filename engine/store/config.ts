import { applyEdits, modify, parseTree } from "jsonc-parser";
import { mkdirSync } from "node:fs";
import { dirname, join } from "node:path";
import writeFileAtomic from "write-file-atomic";
import { VibeError } from "../contract/errors.ts";
import { ProjectConfig, UserConfig, type ConfigScope } from "../contract/settings.ts";
import { parseConfig, readConfig, readConfigText } from "../system/config-file.ts";
import { isInside, realPathOf } from "../system/files.ts";
import type { Store } from "./layout.ts";
import { withLock } from "./lock.ts";

export function userConfigFile(dataDir: string): string {
  return join(dataDir, "config.json");
}

export function readUserConfig(dataDir: string): UserConfig {
  return readConfig(userConfigFile(dataDir), UserConfig);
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
  scope: ConfigScope,
  values: Record<string, unknown>,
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
  await editConfigFile(file, values);
}

export async function editConfigFile(file: string, values: Record<string, unknown>): Promise<void> {
  mkdirSync(dirname(file), { recursive: true });
  await withLock(dirname(file), () => {
    const before = readConfigText(file);
    parseConfig(file, before, UserConfig);
    const after = Object.entries(values).reduce((text, [key, value]) => withKey(text, key, value), before || "{}\n");
    parseConfig(file, after, UserConfig);
    writeFileAtomic.sync(file, after);
  });
}

function withKey(text: string, key: string, value: unknown): string {
  const names = parseTree(text)?.children?.map((property) => String(property.children?.[0]?.value));
  const written = names?.find((name) => name.toLowerCase() === key) ?? key;
  if (value === null && !names?.includes(written)) return text;
  const formattingOptions = { insertSpaces: true, tabSize: 2 };
  // A key added last would take over the comment that trails the one before it.
  return applyEdits(
    text,
    modify(text, [written], value ?? undefined, { formattingOptions, getInsertionIndex: () => 0 }),
  );
}
