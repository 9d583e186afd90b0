import { existsSync } from "node:fs";
import { posix, win32 } from "node:path";
import { parseArgsStringToArgv } from "string-argv";
import which from "which";
import { VibeError } from "../../contract/errors.ts";
import { homeOf, type Environment } from "../../system/environment.ts";
import { shellWord } from "../../system/shell-word.ts";

/** A terminal program, and the arguments that come before the script that it is to run. */
export interface Terminal {
  name: string;
  command: string;
  args: string[];
  /** Folders, one of which must exist: on macOS the command is `open` for every app. */
  bundles?: string[];
}

/** What each takes before a command, in order of preference. The first two stand for the user's own choice. */
const UNIX_TERMINALS: Record<string, string[]> = {
  "xdg-terminal-exec": [],
  "x-terminal-emulator": ["-e"],
  "gnome-terminal": ["--"],
  ptyxis: ["--"],
  kgx: ["--"],
  konsole: ["-e"],
  "xfce4-terminal": ["-x"],
  "mate-terminal": ["-x"],
  terminator: ["-x"],
  ghostty: ["-e"],
  kitty: [],
  alacritty: ["-e"],
  wezterm: ["start", "--"],
  foot: [],
  xterm: ["-e"],
};

const POWERSHELL = ["powershell.exe", "-NoProfile", "-ExecutionPolicy", "Bypass", "-File"];

/**
 * The terminals to try, best first. One that the user has named is the only one.
 *
 * @param configured The user's `terminal` setting: the name of a known terminal, or a command line.
 */
export function terminalsFor(platform: NodeJS.Platform, env: Environment, configured: string | undefined): Terminal[] {
  const known = knownTerminals(platform, env);
  const chosen = configured ?? env.TERMINAL;
  if (!chosen) return known;
  const byName = known.find(({ name }) => name.toLowerCase() === chosen.toLowerCase());
  if (byName) return [byName];
  const [command = chosen, ...args] = existsSync(chosen) ? [chosen] : parseArgsStringToArgv(chosen);
  const name = (platform === "win32" ? win32 : posix).basename(command);
  // A command line that ends in an option, such as `wezterm start --`, says for itself how it takes a command.
  const flags = args.at(-1)?.startsWith("-") ? [] : (UNIX_TERMINALS[name] ?? ["-e"]);
  return [{ name, command, args: [...args, ...flags, ...(platform === "win32" ? POWERSHELL : ["/bin/sh"])] }];
}

function knownTerminals(platform: NodeJS.Platform, env: Environment): Terminal[] {
  if (platform === "darwin") {
    const bundles = ["/Applications/iTerm.app", posix.join(homeOf(env), "Applications/iTerm.app")];
    return [
      { name: "iTerm2", command: "open", args: ["-a", "iTerm"], bundles },
      { name: "Terminal", command: "open", args: ["-a", "Terminal"] },
    ];
  }
  if (platform === "win32") {
    return [
      { name: "Windows Terminal", command: "wt.exe", args: ["new-tab", ...POWERSHELL] },
      { name: "PowerShell", command: "conhost.exe", args: POWERSHELL },
    ];
  }
  return Object.entries(UNIX_TERMINALS).map(([name, flags]) => ({ name, command: name, args: [...flags, "/bin/sh"] }));
}

/** The terminal to open on this machine. The error lists what was tried. */
export function findTerminal(env: Environment, configured: string | undefined): Terminal {
  const advice = `Set "terminal" in your config or $TERMINAL.`;
  const remedy = { action: "launch_here" } as const;
  const isChosen = Boolean(configured ?? env.TERMINAL);
  if (process.platform === "linux" && !isChosen && !env.DISPLAY && !env.WAYLAND_DISPLAY) {
    throw new VibeError("not_found", `There is no display to open a terminal on. ${advice}`, { remedy });
  }
  const terminals = terminalsFor(process.platform, env, configured);
  for (const terminal of terminals) {
    const command = which.sync(terminal.command, { path: env.PATH, nothrow: true });
    if (command && (terminal.bundles?.some(existsSync) ?? true)) return { ...terminal, command };
  }
  throw new VibeError(
    "not_found",
    `No terminal was found. Tried ${terminals.map(({ name }) => name).join(", ")}. ${advice}`,
    { remedy },
  );
}

/** A script that runs one command, and the arguments with which a terminal runs that script. */
export function planOpening(
  platform: NodeJS.Platform,
  terminal: Terminal,
  folder: string,
  words: string[],
): { file: string; script: string; args: string[] } {
  if (platform !== "win32") {
    // macOS runs a file of this type when it is opened in a terminal.
    const file = posix.join(folder, "launch.command");
    const line = words.map(shellWord).join(" ");
    return { file, script: `#!/bin/sh\nexec ${line}\n`, args: [...terminal.args, file] };
  }
  const file = win32.join(folder, "launch.ps1");
  // PowerShell takes curly quotes for quotes too, and reads a file as UTF-8 only if it has a byte order mark.
  const line = words.map((word) => `'${word.replace(/['‘’‚‛]/g, "$&$&")}'`).join(" ");
  // Windows Terminal splits its command line at every semicolon that isn't escaped.
  const path = win32.basename(terminal.command).toLowerCase() === "wt.exe" ? file.replaceAll(";", "\\;") : file;
  return { file, script: `\ufeff& ${line}\r\n`, args: [...terminal.args, path] };
}
