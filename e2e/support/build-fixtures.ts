import { readdirSync } from "node:fs";
import { join } from "node:path";
import { build } from "vite";
import { BUILT_FIXTURES, PACKAGE_ROOT } from "./paths.ts";

const SOURCES = join(PACKAGE_ROOT, "e2e", "fixtures");

/** Builds each `e2e/fixtures/<name>/main.ts` to `dist-fixtures/<name>.js`, since Node 20 can't run TypeScript. */
export async function setup(): Promise<void> {
  const input = Object.fromEntries(readdirSync(SOURCES).map((name) => [name, join(SOURCES, name, "main.ts")]));
  await build({
    configFile: false,
    root: PACKAGE_ROOT,
    logLevel: "warn",
    ssr: { noExternal: true },
    build: { ssr: true, target: "node20", outDir: BUILT_FIXTURES, emptyOutDir: false, rolldownOptions: { input } },
  });
}
