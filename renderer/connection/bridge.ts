import type { Bridge } from "../../engine/contract/desktop.ts";
import { operations } from "../../engine/contract/operations.ts";
import { Run } from "../../engine/contract/run.ts";
import type { Seam } from "../../engine/contract/seam.ts";
import { overHttp } from "./http.ts";
import { overIpc } from "./ipc.ts";

declare global {
  interface Window {
    vibe?: Bridge;
  }
}

/** False in a browser, where whatever needs the desktop app's shell must not be offered. */
export const isDesktop = window.vibe !== undefined;

const transport = window.vibe ? overIpc(window.vibe) : overHttp();
const runListeners: ((run: Run) => void)[] = [];

export const { shell } = transport;

export const seam: Seam = {
  async call(name, input) {
    const output = await transport.seam.call(name, input);
    const { access, output: schema } = operations[name];
    if (access.writes && schema === Run) for (const listener of runListeners) listener(output as Run);
    return output;
  },
  subscribe: (run, after, signal) => transport.seam.subscribe(run, after, signal),
  feed: (signal) => transport.seam.feed(signal),
  watch: (target, signal) => transport.seam.watch(target, signal),
};

/** Hears of each run that a call has changed, before the caller does. The feed can be slower. */
export function onRunChanged(listener: (run: Run) => void): void {
  runListeners.push(listener);
}
