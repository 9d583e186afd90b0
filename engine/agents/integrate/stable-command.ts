import { mkdirSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import writeFileAtomic from "write-file-atomic";
import { ifExists } from "../../system/files.ts";
import { ownCli } from "../../system/own-cli.ts";
import { shellWord } from "../../system/shell-word.ts";
import type { LaunchPlan } from "../../system/supervisor.ts";
import type { Installation } from "../installation.ts";

const NOTICE = "Vibe rewrites this file whenever it starts from a new place.";

/** The `vibe` that agents' configs name. Its path stays the same when Vibe is moved, updated or reinstalled. */
export function commandFile(dataDir: string): string {
  return join(dataDir, "bin", process.platform === "win32" ? "vibe.cmd" : "vibe");
}

/** Points the stable command at the copy of Vibe that is running. */
export function writeCommand({ dataDir, programs }: Installation): void {
  const file = commandFile(dataDir);
  const script = (process.platform === "win32" ? batchScript : shellScript)(ownCli(programs), dataDir);
  if (ifExists(() => readFileSync(file, "utf8")) === script) return;
  mkdirSync(dirname(file), { recursive: true });
  writeFileAtomic.sync(file, script, { mode: 0o755 });
}

/** It names its data folder, since some agents give their servers almost no environment. */
export function shellScript({ command, args, env }: Omit<LaunchPlan, "cwd">, dataDir: string): string {
  return [
    "#!/bin/sh",
    `# ${NOTICE}`,
    `[ -n "$VIBE_DATA_DIR" ] || export VIBE_DATA_DIR=${shellWord(dataDir)}`,
    ...Object.entries(env).map(([name, value]) => `export ${name}=${shellWord(value)}`),
    `exec ${[command, ...args].map(shellWord).join(" ")} "$@"`,
    "",
  ].join("\n");
}

export function batchScript({ command, args, env }: Omit<LaunchPlan, "cwd">, dataDir: string): string {
  const escape = (word: string): string => word.replaceAll("%", "%%");
  return [
    "@echo off",
    `rem ${NOTICE}`,
    "setlocal DisableDelayedExpansion",
    // cmd.exe reads each line in the console's code page, and the paths below are UTF-8.
    "chcp 65001 >nul <nul",
    `if not defined VIBE_DATA_DIR set "VIBE_DATA_DIR=${escape(dataDir)}"`,
    ...Object.entries(env).map(([name, value]) => `set "${name}=${escape(value)}"`),
    `${[command, ...args].map((word) => `"${escape(word)}"`).join(" ")} %*`,
    "",
  ].join("\r\n");
}
