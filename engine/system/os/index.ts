import { linux } from "./linux/index.ts";
import { macos } from "./macos/index.ts";
import type { OperatingSystem } from "./operating-system.ts";
import { windows } from "./windows/index.ts";

const SYSTEMS: Partial<Record<NodeJS.Platform, OperatingSystem>> = { darwin: macos, win32: windows };

/** The one that Vibe is running on. */
export const system = SYSTEMS[process.platform] ?? linux;
