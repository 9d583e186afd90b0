import { app } from "electron";
import { rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { readRecord } from "../engine/system/files.ts";
import { livenessOf, ownIdentity, ProcessIdentity } from "../engine/system/identity.ts";

const POLL_MS = 50;
/** Far longer than it takes to stop every agent. */
const QUIT_WAIT_MS = 60_000;

function quittingFile(): string {
  return join(app.getPath("userData"), "quitting.json");
}

/**
 * Makes this the one app of its data folder, or else hands the launch to the one that is. An app that is quitting opens
 * no window, so this outwaits it.
 */
export function becomeOnlyInstance(launch: Record<string, unknown>): boolean {
  if (!app.requestSingleInstanceLock(launch)) {
    const quitting = readRecord(quittingFile(), ProcessIdentity);
    if (!quitting) return false;
    // This blocks, since Chromium must not start on the data folder while the other has it.
    const never = new Int32Array(new SharedArrayBuffer(4));
    const deadline = Date.now() + QUIT_WAIT_MS;
    while (livenessOf(quitting) === "alive" && Date.now() < deadline) Atomics.wait(never, 0, 0, POLL_MS);
    if (!app.requestSingleInstanceLock(launch)) return false;
  }
  rmSync(quittingFile(), { force: true });
  return true;
}

export function announceQuitting(): void {
  try {
    writeFileSync(quittingFile(), JSON.stringify(ownIdentity()));
  } catch (error) {
    // A full disk must not keep the app from quitting.
    console.error(error);
  }
}
