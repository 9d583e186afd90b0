import { ipcMain, type IpcMainInvokeEvent } from "electron";
import { z } from "zod";
import { StreamRequest, type Reply } from "../../engine/contract/desktop.ts";
import { parseInput, VibeError } from "../../engine/contract/errors.ts";
import { isOperationName } from "../../engine/contract/operations.ts";
import type { Desktop } from "../desktop.ts";
import type { AppWindow } from "../windows/app-window.ts";
import { isPageUrl } from "../windows/page.ts";
import type { RequestChannel } from "./channels.ts";
import { callShell } from "./shell-handlers.ts";

type Handler = (window: AppWindow, ...values: unknown[]) => unknown;

/** Answers the preload script. The project comes from the window that asks, never from what it sends. */
export function serveWindows(desktop: Desktop): void {
  const handlers: Record<RequestChannel, Handler> = {
    call(window, name, input) {
      if (!isOperationName(name)) throw new VibeError("not_found", "A project has no operation of that name.");
      // The seam validates the input.
      return window.seam().call(name, input as never);
    },
    shell: (window, name, input) => callShell(desktop, window, name, input),
    "open-stream": (window, request) => window.streams.open(window.seam(), parseInput(StreamRequest, request)),
    pull: (window, id) => window.streams.pull(parseInput(z.int(), id)),
    "close-stream": (window, id) => window.streams.close(parseInput(z.int(), id)),
  };
  for (const [channel, handler] of Object.entries(handlers)) {
    ipcMain.handle(channel, async (event, ...values: unknown[]): Promise<Reply> => {
      try {
        return { value: await handler(senderOf(desktop, event), ...values) };
      } catch (error) {
        return { error: VibeError.from(error).toJSON() };
      }
    });
  }
}

function senderOf(desktop: Desktop, { sender, senderFrame }: IpcMainInvokeEvent): AppWindow {
  const window = desktop.windows.showing(sender);
  if (window && senderFrame?.parent === null && isPageUrl(senderFrame.url)) return window;
  throw new VibeError("forbidden", "Only Vibe's own windows can ask this.");
}
