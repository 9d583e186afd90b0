import type { KeyboardEvent, ReactNode } from "react";
import { KEYS } from "../state/commands.ts";
import { useWindowState } from "../state/window.ts";

const NAMES: Record<string, string> = {
  CmdOrCtrl: "Ctrl",
  Control: "Ctrl",
  Enter: "↵",
  Escape: "Esc",
  ArrowUp: "↑",
  ArrowDown: "↓",
};
const MAC_NAMES: Record<string, string> = { ...NAMES, CmdOrCtrl: "⌘", Shift: "⇧", Alt: "⌥" };

/** A command's keys, if it has any. They are no part of a button's name. */
export function Keys({ command }: { command: string }): ReactNode {
  const names = useWindowState(({ platform }) => (platform === "darwin" ? MAC_NAMES : NAMES));
  const keys = KEYS[command]?.split("+").map((key) => names[key] ?? key);
  return keys && <kbd aria-hidden>{keys.join(" ")}</kbd>;
}

/** Ctrl+Enter, which with Shift or Alt is another command. */
export function isSubmitKey({ key, ctrlKey, metaKey, shiftKey, altKey }: KeyboardEvent): boolean {
  return key === "Enter" && (ctrlKey || metaKey) && !shiftKey && !altKey;
}

/** A text field's own Ctrl+Enter and Escape. Taking the event keeps Ctrl+Enter from approving anything. */
export function fieldKeys(submit: () => void, cancel?: () => void): (event: KeyboardEvent) => void {
  return (event) => {
    const action = isSubmitKey(event) ? submit : event.key === "Escape" && cancel;
    if (!action || event.nativeEvent.isComposing) return;
    event.preventDefault();
    action();
  };
}

/** A ref for a field that appears because the user asked for it. */
export function focusOnMount(element: HTMLElement | null): void {
  element?.focus();
}
