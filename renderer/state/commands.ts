import { useEffect, useEffectEvent } from "react";
import { tinykeys } from "tinykeys";
import { create } from "zustand";
import { MENU_KEYS } from "../../engine/contract/desktop.ts";
import { LIMITS } from "../../engine/contract/limits.ts";
import { isDesktop } from "../connection/bridge.ts";
import { PAGE_KEYS } from "./page-keys.ts";
import { unsettle } from "./settling.ts";

/** In Electron's notation, which the native menu shares. */
export const KEYS: Record<string, string> = {
  ...MENU_KEYS,
  // A browser keeps Ctrl+N for itself.
  ...(!isDesktop && { new_task: "CmdOrCtrl+Shift+O" }),
  ...PAGE_KEYS,
};

interface Command {
  /** Empty for one that only lends its keys to another, and so isn't listed. */
  label: string;
  run: () => void;
}

/** What can be done on the screen right now, by id. The palette, the keys and the native menu all read this. */
export const useCommands = create<Record<string, Command | undefined>>(() => ({}));

/** Offers a command while the component is mounted and `run` is given. */
export function useCommand(id: string, label: string, run: (() => void) | false): void {
  const isOffered = run !== false;
  const runLatest = useEffectEvent(() => run && run());
  useEffect(() => {
    if (!isOffered) return undefined;
    useCommands.setState({ [id]: { label, run: () => runLatest() } });
    return () => useCommands.setState({ [id]: undefined });
  }, [id, label, isOffered]);
}

export function runCommand(id: string): void {
  useCommands.getState()[id]?.run();
}

export function bindKeys(): void {
  const bindings = Object.entries(KEYS)
    .filter(([id]) => id !== "stop")
    .map(([id, keys]) => [
      keys.replace("CmdOrCtrl", "$mod"),
      (event: KeyboardEvent): void => {
        const isTaken = event.defaultPrevented || document.querySelector("[data-modal][data-open]") !== null;
        event.preventDefault();
        if (!isTaken && !event.repeat) runCommand(id);
        // Whatever this press did, a second must not answer anything.
        if (event.key === "Enter") unsettle();
      },
    ]);
  tinykeys(window, Object.fromEntries(bindings));
  addEventListener("keydown", stopOnEscape);
  // The field that the user is typing in has gone, and the Ctrl+Enter that follows was meant for it.
  addEventListener("keydown", ({ key, target, ctrlKey, metaKey }) => {
    if (key.length === 1 && target === document.body && !ctrlKey && !metaKey) unsettle();
  });
}

let lastEscapeAt = -Infinity;

/** Escape also closes things. So it stops a turn only where there is nothing to close, and never as one press too many. */
function stopOnEscape({ key, target, timeStamp, defaultPrevented, isComposing }: KeyboardEvent): void {
  if (key !== "Escape") return;
  const isRepeated = timeStamp - lastEscapeAt < LIMITS.settleMs;
  lastEscapeAt = timeStamp;
  const hasOwnUse =
    target instanceof Element && target.closest("input, .input, .document, .popup, .dialog, [data-popup-open]");
  if (!isRepeated && !defaultPrevented && !isComposing && !hasOwnUse) runCommand("stop");
}
