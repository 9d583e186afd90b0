// A version manager puts a shim on the PATH, which says nothing of the program that it will start.
import { readdirSync } from "node:fs";
import { basename, dirname, join, parse } from "node:path";
import { ifExists } from "../../system/files.ts";

/** By the name of the folder of shims, where packages are installed from the folder above it. `*` is any folder. */
const INSTALLS: Record<string, string[]> = {
  // asdf and mise; nodenv and pyenv.
  shims: ["installs/*/*", "versions/*"],
  // Volta.
  bin: ["tools/image/packages/*"],
};

/** The commands that a shim may start, depending on the version in use. None if it is no shim. */
export function commandsBehind(shim: string): string[] {
  const { dir, name } = parse(shim);
  const patterns = Object.entries(INSTALLS).flatMap(([folder, each]) => (folder === basename(dir) ? each : []));
  // On Windows npm puts its commands at the top.
  const folders = patterns
    .flatMap((pattern) => [pattern, `${pattern}/bin`])
    .flatMap((pattern) => expand(dirname(dir), pattern));
  return folders.flatMap((folder) =>
    namesIn(folder).flatMap((file) => (parse(file).name === name ? join(folder, file) : [])),
  );
}

function expand(root: string, pattern: string): string[] {
  const descend = (folders: string[], part: string): string[] =>
    folders.flatMap((folder) => (part === "*" ? namesIn(folder) : [part]).map((name) => join(folder, name)));
  return pattern.split("/").reduce(descend, [root]);
}

function namesIn(folder: string): string[] {
  return ifExists(() => readdirSync(folder)) ?? [];
}
