import react from "@vitejs/plugin-react";
import { chmodSync, cpSync, rmSync } from "node:fs";
import { resolve } from "node:path";
import { defineConfig, type EnvironmentOptions, type Plugin } from "vite";

const fromRoot = (path: string): string => resolve(import.meta.dirname, path);

/** Libraries are bundled in, so a program starts fast and an installed copy needs no `node_modules`. */
function nodeBundle(entries: Record<string, string>, format: "es" | "cjs"): EnvironmentOptions {
  const extension = format === "es" ? "js" : "cjs";
  return {
    consumer: "server",
    resolve: { noExternal: true, external: ["electron"], mainFields: ["module", "main"] },
    build: {
      target: "node20",
      // Every start reads and parses this text.
      minify: true,
      outDir: fromRoot("dist"),
      emptyOutDir: false,
      copyPublicDir: false,
      rolldownOptions: {
        input: Object.fromEntries(Object.entries(entries).map(([name, path]) => [name, fromRoot(path)])),
        // Chunks sit beside the entries, so that every module finds the programs in its own folder.
        output: {
          format,
          dynamicImportInCjs: false,
          strict: true,
          entryFileNames: `[name].${extension}`,
          chunkFileNames: `chunk-[name]-[hash].${extension}`,
        },
      },
    },
  };
}

/** Copies the one library that can't be bundled, with its binaries for every system and without their symbols. */
const nodePty: Plugin = {
  name: "node-pty",
  applyToEnvironment: ({ name }) => name === "programs",
  writeBundle() {
    // A running app has the binary open, and would crash if it were written over.
    const options = { recursive: true, force: false, filter: (path: string) => !/\.(pdb|map)$/.test(path) };
    for (const part of ["package.json", "LICENSE", "lib", "prebuilds"]) {
      cpSync(fromRoot(`node_modules/node-pty/${part}`), fromRoot(`dist/node-pty/${part}`), options);
    }
  },
};

/** Copies the binaries through which Vibe calls Windows. No other system loads them. */
const koffi: Plugin = {
  name: "koffi",
  applyToEnvironment: ({ name }) => name === "programs",
  writeBundle() {
    cpSync(fromRoot("node_modules/koffi/LICENSE.txt"), fromRoot("dist/koffi/LICENSE.txt"));
    for (const binary of ["win32_x64/koffi.node", "win32_arm64/koffi.node"])
      cpSync(fromRoot(`node_modules/koffi/build/koffi/${binary}`), fromRoot(`dist/koffi/${binary}`), { force: false });
  },
};

/** Copies the sandbox library's helpers that aren't JavaScript. */
const sandboxRuntime: Plugin = {
  name: "sandbox-runtime",
  applyToEnvironment: ({ name }) => name === "programs",
  writeBundle() {
    const filters = ["x64", "arm64"].map((arch) => `seccomp/${arch}/apply-seccomp`);
    const library = fromRoot("node_modules/@anthropic-ai/sandbox-runtime");
    const copy = fromRoot("dist/sandbox-runtime");
    cpSync(`${library}/LICENSE`, `${copy}/LICENSE`);
    for (const part of [...filters, "java-proxy-agent/srt-proxy-agent.jar"])
      cpSync(`${library}/vendor/${part}`, `${copy}/${part}`, { force: false });
    for (const filter of filters) chmodSync(`${copy}/${filter}`, 0o755);
  },
};

export default defineConfig({
  root: fromRoot("renderer"),
  base: "./",
  plugins: [react(), nodePty, koffi, sandboxRuntime],
  environments: {
    client: {
      build: {
        outDir: fromRoot("dist/renderer"),
        emptyOutDir: true,
        chunkSizeWarningLimit: 2000,
        // Each file costs a request, so all that the first screen needs is one.
        rolldownOptions: { output: { codeSplitting: { groups: [{ name: "start", tags: ["$initial"] }] } } },
      },
    },
    hosts: nodeBundle({ vibe: "cli/entry.ts", desktop: "electron/entry.ts" }, "cjs"),
    programs: nodeBundle(
      {
        vibe: "cli/bin.ts",
        start: "cli/start.ts",
        "shell-keeper": "engine/workspace/services/keeper.ts",
        "pod-terminal": "engine/workspace/runners/kubernetes/pod-terminal.ts",
        "sandbox-keeper": "engine/workspace/runners/sandbox/keeper.ts",
        "sandbox-porter": "engine/workspace/runners/sandbox/porter.ts",
        "sandbox-terminal": "engine/workspace/runners/sandbox/terminal.ts",
        "demo-agent": "resources/demo/agent.ts",
      },
      "es",
    ),
    // Built apart, so that the one for browsers shares no chunk with code that needs Node.
    apiClient: nodeBundle({ client: "engine/client/index.ts" }, "es"),
    localApiClient: nodeBundle({ "client-local": "engine/client/local.ts" }, "es"),
    // A sandboxed preload script must be one CommonJS file.
    preload: nodeBundle({ preload: "electron/preload.ts" }, "cjs"),
  },
  builder: {
    async buildApp(builder) {
      rmSync(fromRoot("dist"), { recursive: true, force: true });
      for (const environment of Object.values(builder.environments)) await builder.build(environment);
      // `npm link` does this only once, and its command must outlive the next build.
      chmodSync(fromRoot("dist/vibe.js"), 0o755);
    },
  },
});
