import { z } from "zod";

const Rectangle = z.object({ x: z.int(), y: z.int(), width: z.int().positive(), height: z.int().positive() });
type Rectangle = z.infer<typeof Rectangle>;
type Size = Pick<Rectangle, "width" | "height">;

/** `bounds` is where the window is when it is not maximized. */
export const Placement = z.object({ bounds: Rectangle, maximized: z.boolean() });
export type Placement = z.infer<typeof Placement>;

/** How much of a window's top edge must be on a screen for the user to drag it. */
const GRIP_PX = 100;

/** Where a window was, unless that screen is gone. Without a position, Electron centres the window. */
export function fitToScreens(wanted: Rectangle | Size, screens: readonly Rectangle[], primary: Size): Rectangle | Size {
  if ("x" in wanted && screens.some((screen) => canGrip(wanted, screen))) return wanted;
  return { width: Math.min(wanted.width, primary.width), height: Math.min(wanted.height, primary.height) };
}

function canGrip(window: Rectangle, screen: Rectangle): boolean {
  const overlap = Math.min(window.x + window.width, screen.x + screen.width) - Math.max(window.x, screen.x);
  // Windows puts the frame of a snapped window a few pixels outside the screen.
  const top = window.y - screen.y;
  return overlap >= GRIP_PX && top >= -10 && top <= screen.height - GRIP_PX;
}
