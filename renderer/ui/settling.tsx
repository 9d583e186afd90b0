import { createContext, useLayoutEffect, type ReactNode } from "react";
import { unsettle, useSettling } from "../state/settling.ts";

/** Whether the buttons here ignore clicks for now. */
export const IsSettling = createContext(false);

/** Its buttons take no click until the user has had time to see them. Give it a new `key` for a new question. */
export function Settling({ children }: { children: ReactNode }): ReactNode {
  useLayoutEffect(unsettle, []);
  return <IsSettling value={useSettling(({ wait }) => wait !== undefined)}>{children}</IsSettling>;
}
