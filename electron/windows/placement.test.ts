import { expect, test } from "vitest";
import { fitToScreens } from "./placement.ts";

const laptop = { x: 0, y: 0, width: 1280, height: 800 };
const monitor = { x: -2560, y: 0, width: 2560, height: 1440 };
const onMonitor = { x: -2000, y: 100, width: 1600, height: 700 };

test("a window goes back to a second screen that is still there", () => {
  expect(fitToScreens(onMonitor, [laptop, monitor], laptop)).toEqual(onMonitor);
});

test("a window whose screen is gone loses its position, and shrinks to fit", () => {
  expect(fitToScreens(onMonitor, [laptop], laptop)).toEqual({ width: 1280, height: 700 });
});

test.each([
  ["above", { x: 100, y: -300 }],
  ["below", { x: 100, y: 780 }],
  ["beside", { x: 1250, y: 100 }],
])("a window whose title bar is %s the screen loses its position", (_where, position) => {
  expect(fitToScreens({ ...position, width: 900, height: 600 }, [laptop], laptop)).toEqual({ width: 900, height: 600 });
});
