import { readdirSync } from "node:fs";
import { join } from "node:path";
import { build, type Rolldown } from "vite";
import { BUILT_FIXTURES, PACKAGE_ROOT } from "./paths.ts";

const SOURCES = join(PACKAGE_ROOT, "e2e", "fixtures");

const HOSTS = ["doomed-host"];
const AS_THE_CLI = {
  format: "cjs",
  dynamicImportInCjs: false,
  strict: true,
  chunkFileNames: "chunk-[name]-[hash].cjs",
} as const;

/** Builds each `e2e/fixtures/<name>/main.ts` into `dist-fixtures/`, since Node 20 can't run TypeScript. */
export async function setup(): Promise<void> {
  await buildAll(readdirSync(SOURCES).filter((name) => !HOSTS.includes(name)));
  await buildAll(HOSTS, AS_THE_CLI);
}

async function buildAll(names: string[], output?: Rolldown.OutputOptions): Promise<void> {
  const input = Object.fromEntries(names.map((name) => [name, join(SOURCES, name, "main.ts")]));
  await build({
    configFile: false,
    root: PACKAGE_ROOT,
    logLevel: "warn",
    ssr: { noExternal: true },
    build: {
      ssr: true,
      target: "node20",
      outDir: BUILT_FIXTURES,
      emptyOutDir: false,
      rolldownOptions: { input, output },
    },
  });
}
