import { win32 } from "node:path";
import type { Terminals } from "../operating-system.ts";
import { withTerminalFlags } from "../posix.ts";
import { powerShellWord } from "./programs.ts";

const POWERSHELL = ["powershell.exe", "-NoProfile", "-ExecutionPolicy", "Bypass", "-File"];

export const terminals: Terminals = {
  hasDisplay: () => true,
  known: () => [
    { name: "Windows Terminal", command: "wt.exe", args: ["new-tab", ...POWERSHELL] },
    { name: "PowerShell", command: "conhost.exe", args: POWERSHELL },
  ],
  custom(command, args) {
    const name = win32.basename(command).replace(/\.exe$/i, "");
    return { name, command, args: [...withTerminalFlags(name, args), ...POWERSHELL] };
  },
  opening(terminal, folder, words) {
    const file = win32.join(folder, "launch.ps1");
    // Windows Terminal splits its command line at every semicolon that isn't escaped.
    const path = win32.basename(terminal.command).toLowerCase() === "wt.exe" ? file.replaceAll(";", "\\;") : file;
    // PowerShell reads a file as UTF-8 only if it has a byte order mark.
    return { file, script: `\ufeff& ${words.map(powerShellWord).join(" ")}\r\n`, args: [...terminal.args, path] };
  },
};
