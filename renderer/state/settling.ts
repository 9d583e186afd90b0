// An answer must be to what the user has read. So none is taken for a moment after a question appears, or after a key
// that may be pressed twice.
import { create } from "zustand";
import { LIMITS } from "../../engine/contract/limits.ts";

export const useSettling = create<{ wait?: object }>(() => ({}));

export function isSettled(): boolean {
  return useSettling.getState().wait === undefined;
}

/** The moment counts from when the page is next drawn, so neither a slow machine nor a hidden tab shortens it. */
export function unsettle(): void {
  const wait = {};
  useSettling.setState({ wait });
  const settle = (): void => {
    if (useSettling.getState().wait === wait) useSettling.setState({ wait: undefined });
  };
  requestAnimationFrame(() => setTimeout(() => setTimeout(settle, LIMITS.settleMs)));
}
