import type { Bridge } from "../../engine/contract/desktop.ts";
import { overHttp } from "./http.ts";
import { overIpc } from "./ipc.ts";

declare global {
  interface Window {
    vibe?: Bridge;
  }
}

/** False in a browser, where whatever needs the desktop app's shell must not be offered. */
export const isDesktop = window.vibe !== undefined;

export const { seam, shell } = window.vibe ? overIpc(window.vibe) : overHttp();
