import { spawn, type ChildProcessByStdio } from "node:child_process";
import { once } from "node:events";
import { dirname, join } from "node:path";
import { createInterface } from "node:readline";
import type { Readable } from "node:stream";
import { APP_READY_LINE } from "../engine/contract/desktop.ts";
import { messageOf, VibeError } from "../engine/contract/errors.ts";
import { system } from "../engine/system/os/index.ts";
import { ownAppImage } from "../engine/system/own-cli.ts";

const PACKAGE_ROOT = dirname(import.meta.dirname);
const KEPT_ERROR_LINES = 6;

export type AppProcess = ChildProcessByStdio<null, Readable, Readable>;

interface LaunchOptions {
  folder: string | undefined;
  /** Whether the app is to outlive the terminal. */
  detached: boolean;
  /** For Electron itself, which reads them only before the app's path. */
  electronFlags?: string[];
}

/**
 * Starts the desktop app, and waits until it shows a window. Gives its process, or null if an app that was already
 * running took the launch over. If Electron can't start, the error says why.
 */
export async function launchApp({ folder, detached, electronFlags = [] }: LaunchOptions): Promise<AppProcess | null> {
  // An editor's terminal can have this set, and it would turn the app into plain Node.
  const { ELECTRON_RUN_AS_NODE: _runAsNode, ...env } = process.env;
  if (!system.terminals.hasDisplay(env)) {
    throw cannotStart("there is no display (neither DISPLAY nor WAYLAND_DISPLAY is set).");
  }
  // Chromium refuses to run as root with its sandbox on.
  const flags = process.getuid?.() === 0 ? ["--no-sandbox"] : [];
  const isPackaged = PACKAGE_ROOT.endsWith(".asar");
  const args = [...electronFlags, ...(isPackaged ? [] : [PACKAGE_ROOT]), ...flags, ...(folder ? [folder] : [])];
  return untilOpen(spawn(await findElectron(), args, { env, detached, stdio: ["ignore", "pipe", "pipe"] }));
}

/** Loading the package downloads the binary on first use. Another process does it, since a failure prints a stack. */
async function findElectron(): Promise<string> {
  if (process.versions.electron) return ownAppImage() ?? process.execPath;
  const script = "process.send(require('electron'))";
  const finder = spawn(process.execPath, ["--eval", script], {
    cwd: PACKAGE_ROOT,
    stdio: ["ignore", process.stderr, "ignore", "ipc"],
  });
  let path: unknown;
  finder.on("message", (message) => (path = message));
  await once(finder, "close");
  if (typeof path === "string") return path;
  throw cannotStart(
    `Electron's binary is missing and could not be downloaded. To try again, run \`npx install-electron\` in ${PACKAGE_ROOT}.`,
  );
}

function untilOpen(app: AppProcess): Promise<AppProcess | null> {
  let errorLines: string[] = [];
  createInterface(app.stderr).on("line", (line) => {
    errorLines = [...errorLines, line].slice(-KEPT_ERROR_LINES);
  });
  return new Promise((resolve, reject) => {
    createInterface(app.stdout).on("line", (line) => {
      if (line === APP_READY_LINE) resolve(app);
    });
    app.on("error", (error) => reject(cannotStart(`Electron's binary could not be run (${messageOf(error)}).`)));
    app.on("close", (code, signal) => {
      if (code === 0) return resolve(null);
      const output = errorLines.map((line) => `\n  ${line}`).join("");
      reject(cannotStart(`Electron ended at launch with ${signal ?? `status ${code}`}.${output}${adviceFor(output)}`));
    });
  });
}

function adviceFor(output: string): string {
  const manual = join(PACKAGE_ROOT, "docs", "reference", "desktop.md");
  if (output.includes("shared libraries")) return `\nInstall the libraries that ${manual} lists.`;
  if (output.includes("sandbox")) return `\nTo set up Chromium's sandbox, see ${manual}.`;
  return "";
}

function cannotStart(reason: string): VibeError {
  return new VibeError("wrong_state", `The desktop app can't start: ${reason}`);
}
