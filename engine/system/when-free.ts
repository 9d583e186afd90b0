// Windows refuses to rename or replace a file while another process has it open, as a virus scanner does with each new one.
import { setTimeout as sleep } from "node:timers/promises";
import { systemCode } from "../contract/errors.ts";
import { system } from "./os/index.ts";

const PAUSE_MS = 20;
const BLOCKING_MS = 1000;

/** Repeats a rename for up to a second, while the system says that a file is in use. It blocks meanwhile. */
export function whenFree<Result>(rename: () => Result, busyCodes = system.files.busyCodes): Result {
  for (let waited = 0; ; waited += PAUSE_MS) {
    try {
      return rename();
    } catch (error) {
      if (waited >= BLOCKING_MS || !busyCodes.includes(systemCode(error) ?? "")) throw error;
      Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, PAUSE_MS);
    }
  }
}

/** The same without blocking, for what can be in use for longer, such as a folder of new programs. */
export async function onceFree<Result>(
  timeoutMs: number,
  rename: () => Result | Promise<Result>,
  busyCodes = system.files.busyCodes,
): Promise<Result> {
  for (const deadline = Date.now() + timeoutMs; ; await sleep(PAUSE_MS)) {
    try {
      return await rename();
    } catch (error) {
      if (Date.now() >= deadline || !busyCodes.includes(systemCode(error) ?? "")) throw error;
    }
  }
}
