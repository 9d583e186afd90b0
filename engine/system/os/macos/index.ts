import { posix } from "node:path";
import type { Environment } from "../../environment.ts";
import type { OperatingSystem, Terminal } from "../operating-system.ts";
import { files, programsWith, TERMINAL_FLAGS, terminalScripts } from "../posix.ts";
import { processes } from "./processes.ts";

/** These take a command as they do on Linux, but come as apps, which are on no PATH. */
const OTHER_APPS = ["Ghostty", "kitty", "Alacritty", "WezTerm"];

function known({ HOME = "", TERM_PROGRAM }: Environment): Terminal[] {
  const bundlesOf = (app: string): string[] =>
    ["/Applications", posix.join("/", HOME, "Applications")].map((folder) => `${folder}/${app}.app`);
  const iterm = { name: "iTerm2", command: "open", args: ["-a", "iTerm"], bundles: bundlesOf("iTerm") };
  const apple = { name: "Terminal", command: "open", args: ["-a", "Terminal"] };
  const others = OTHER_APPS.map((name) => {
    const args = ["-n", "-a", name, "--args", ...(TERMINAL_FLAGS[name.toLowerCase()] ?? []), "/bin/sh"];
    return { name, command: "open", args, bundles: bundlesOf(name) };
  });
  // The one that Vibe was started in is the one that the user likes.
  const own =
    TERM_PROGRAM === "Apple_Terminal"
      ? apple
      : others.find(({ name }) => name.toLowerCase() === TERM_PROGRAM?.toLowerCase());
  return [...new Set([own ?? iterm, iterm, apple, ...others])];
}

export const macos: OperatingSystem = {
  name: "macOS",
  processes,
  // It is a login shell that sets the PATH.
  programs: programsWith(["-l"]),
  files,
  terminals: { ...terminalScripts, hasDisplay: () => true, known },
};
