import { readFileSync } from "node:fs";
import { posix } from "node:path";

const STATIC_IMPORT = /^(?:import|export) (?!type )(?:[^;]*?from )?"([^"]+)";/gm;

/** The files and packages that are loaded together with these files, each with the file that brings it in. */
export function loadedWith(...files: string[]): Map<string, string> {
  const loaded = new Map(files.map((file) => [file, "the start"]));
  for (const file of loaded.keys()) {
    if (!/\.tsx?$/.test(file)) continue;
    for (const [, name] of readFileSync(file, "utf8").matchAll(STATIC_IMPORT)) {
      const target = name.startsWith(".") ? posix.join(posix.dirname(file), name) : name;
      if (!loaded.has(target)) loaded.set(target, file);
    }
  }
  return loaded;
}
