import { execa, type ResultPromise } from "execa";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import which from "which";

/** A screen and a session bus for one test, so that it touches neither of the user's. */
export interface Display {
  /** The variables that lead a program to them. */
  env: Record<string, string>;
  /** Starts a program that lives as long as the display does. */
  start(program: string, args: string[]): ResultPromise;
  close(): Promise<void>;
}

export function missingPrograms(...programs: string[]): string | null {
  const missing = programs.filter((program) => !which.sync(program, { nothrow: true }));
  return missing.length > 0 ? `not installed: ${missing.join(", ")}` : null;
}

export function whyNoDisplay(): string | null {
  if (process.platform !== "linux" || process.env.DISPLAY || !missingPrograms("Xvfb")) return null;
  return "there is no display, and Xvfb is not installed";
}

/** Without Xvfb, windows open on the user's own screen. */
export async function startDisplay(): Promise<Display> {
  const folder = mkdtempSync(join(tmpdir(), "vibe-display-"));
  const env: Record<string, string> = {};
  const programs: ResultPromise[] = [];

  function start(program: string, args: string[]): ResultPromise {
    const options = { env: { PATH: process.env.PATH, HOME: folder, ...env }, extendEnv: false, reject: false };
    const started = execa(program, args, options);
    programs.push(started);
    return started;
  }

  if (missingPrograms("Xvfb")) {
    for (const name of ["DISPLAY", "XAUTHORITY"]) if (process.env[name]) env[name] = process.env[name];
  } else {
    const screen = start("Xvfb", ["-displayfd", "1", "-screen", "0", "1920x1200x24", "-nolisten", "tcp", "-noreset"]);
    env.DISPLAY = `:${await firstLineOf(screen)}`;
  }
  if (!missingPrograms("dbus-daemon")) {
    writeFileSync(join(folder, "bus.conf"), busConfig(join(folder, "bus")));
    const bus = start("dbus-daemon", [`--config-file=${join(folder, "bus.conf")}`, "--nofork", "--print-address"]);
    env.DBUS_SESSION_BUS_ADDRESS = env.DBUS_SYSTEM_BUS_ADDRESS = await firstLineOf(bus);
  }

  async function close(): Promise<void> {
    for (const program of programs.reverse()) {
      program.kill();
      await program;
    }
    rmSync(folder, { recursive: true, force: true });
  }
  return { env, start, close };
}

/** Unlike the stock session bus, this one starts no services, so none is left running. */
function busConfig(socket: string): string {
  return `<busconfig>
    <type>session</type>
    <listen>unix:path=${socket}</listen>
    <policy context="default"><allow send_destination="*"/><allow receive_sender="*"/><allow own="*"/></policy>
  </busconfig>`;
}

function firstLineOf(program: ResultPromise): Promise<string> {
  return new Promise((resolve, reject) => {
    let text = "";
    program.stdout?.on("data", (chunk) => {
      text += chunk;
      if (text.endsWith("\n")) resolve(text.trim());
    });
    void program.then((result) => reject(new Error(result.message)));
  });
}
