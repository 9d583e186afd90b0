import type { OperatingSystem } from "../operating-system.ts";
import { files, programsWith, TERMINAL_FLAGS, terminalScripts } from "../posix.ts";
import { processes } from "./processes.ts";

export const linux: OperatingSystem = {
  name: "Linux",
  processes,
  programs: programsWith([]),
  files,
  terminals: {
    ...terminalScripts,
    hasDisplay: (env) => Boolean(env.DISPLAY || env.WAYLAND_DISPLAY),
    known: () =>
      Object.entries(TERMINAL_FLAGS).map(([name, flags]) => ({ name, command: name, args: [...flags, "/bin/sh"] })),
  },
};
