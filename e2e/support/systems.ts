// What a world needs on each system, and why some tests can't hold on one.
import { symlinkSync } from "node:fs";
import { delimiter, dirname, join } from "node:path";
import which from "which";
import { system } from "../../engine/system/os/index.ts";
import type { Folder } from "./folder.ts";

const IS_WINDOWS = system.name === "Windows";
const unlessWindows = (lack: string) => (IS_WINDOWS ? `Windows has no ${lack}` : null);

/** Each is a `whyNot` for `suite`. */
export const WHY_NO_PROC = system.name === "Linux" ? null : "only Linux has /proc";
export const WHY_NO_SIGNALS = unlessWindows("signals");
export const WHY_NO_SHEBANGS = unlessWindows("shell scripts that start as programs");
export const WHY_NO_POSIX_FILES = unlessWindows("file modes, pipes in folders, or names with * or :");
export const WHY_NO_POSIX_SHELL = unlessWindows("POSIX shell as the user's own");
export const WHY_NO_MOVING = unlessWindows("way to move a folder with an open file in it");
export const WHY_NO_POSIX_PATHS = unlessWindows("POSIX paths, and this is never used there");

/** Tests' scripts are written for Linux's tools. These stand in for the two that differ or are missing elsewhere. */
const SETSID = `#!/bin/sh\nexec perl -MPOSIX -e 'setsid; exec @ARGV' -- "$@"\n`;
const BSD_SED = `#!/bin/sh\n[ "$1" = -i ] && shift && exec /usr/bin/sed -i '' "$@"\nexec /usr/bin/sed "$@"\n`;

/** Puts Node, npm, git and a POSIX shell's tools within a world's reach, and gives the variables for that. */
export function furnish({ bin, home, tmp }: Record<"bin" | "home" | "tmp", Folder>): Record<string, string> {
  if (system.name !== "Linux") bin.write({ setsid: SETSID });
  if (system.name === "macOS") bin.write({ sed: BSD_SED });
  if (!IS_WINDOWS) {
    // Linked one by one, since their own folders may also hold the user's real agents.
    symlinkSync(process.execPath, bin.file("node"));
    for (const program of ["git", "npm"]) symlinkSync(which.sync(program), bin.file(program));
    return {
      PATH: [bin.path, "/usr/bin", "/bin"].join(delimiter),
      LANG: system.name === "macOS" ? "en_US.UTF-8" : "C.UTF-8",
    };
  }
  // There a program looks for its libraries beside the name that it was started by, so links won't do.
  const bash = system.programs.bash({ PATH: process.env.PATH! });
  if (!bash) throw new Error("The tests need Git for Windows, with its bash.");
  const { SystemRoot = "C:\\Windows" } = process.env;
  const gitFolders = ["cmd", "usr/bin"].map((folder) => join(bash, "../..", folder));
  return {
    PATH: [bin.path, dirname(process.execPath), ...gitFolders, join(SystemRoot, "System32")].join(delimiter),
    PATHEXT: ".COM;.EXE;.BAT;.CMD",
    SystemRoot,
    COMSPEC: join(SystemRoot, "System32", "cmd.exe"),
    USERPROFILE: home.path,
    TEMP: tmp.path,
    TMP: tmp.path,
    LANG: "C.UTF-8",
    // Without it `ln -s` makes a copy. Links need an administrator, or Developer Mode.
    MSYS: "winsymlinks:nativestrict",
  };
}
