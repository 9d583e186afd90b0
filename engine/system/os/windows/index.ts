import { win32 } from "node:path";
import type { OperatingSystem } from "../operating-system.ts";
import { processes } from "./processes.ts";
import { programs } from "./programs.ts";
import { terminals } from "./terminals.ts";

export const windows: OperatingSystem = {
  name: "Windows",
  processes,
  programs,
  files: {
    // Node programs, as most agents are, go by the first. Git Bash sets the second.
    homeVariables: ["USERPROFILE", "HOME"],
    // A file. Git for Windows and git-lfs stumble over the null device, and git-lfs would put its hooks in an empty folder.
    get nowhere() {
      return win32.join(process.env.SystemRoot ?? "C:\\Windows", "System32", "cmd.exe").replaceAll("\\", "/");
    },
    // Many programs there can't take a path of more than 260 characters.
    titleChars: 10,
    syncsFolders: false,
    busyCodes: ["EPERM", "EACCES", "EBUSY"],
  },
  terminals,
};
