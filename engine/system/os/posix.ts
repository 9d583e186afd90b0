// What Linux and macOS share.
import { posix } from "node:path";
import which from "which";
import type { Environment } from "../environment.ts";
import { shellWord } from "../shell-word.ts";
import type { Files, Processes, Programs, Terminals } from "./operating-system.ts";
import { signalProcess } from "./pids.ts";

export const signals: Pick<Processes, "hasGroups" | "signal" | "hangUp"> = {
  hasGroups: true,
  signal: ({ pid }, signal) => signalProcess(pid, signal),
  hangUp: (pid) => signalProcess(pid, "SIGHUP"),
};

export const files: Files = {
  homeVariables: ["HOME"],
  nowhere: "/dev/null",
  titleChars: Infinity,
  syncsFolders: true,
  busyCodes: [],
};

function find(name: string, env: Environment): string | undefined {
  return which.sync(name, { path: env.PATH, nothrow: true }) ?? undefined;
}

/** @param shellArgs For the user's own shell. */
export function programsWith(shellArgs: string[]): Programs {
  return {
    find,
    findAll: (name, env) => which.sync(name, { path: env.PATH, nothrow: true, all: true }) ?? [],
    startable: (command) => command,
    adapt: (env) => env,
    bash: (env) => find("bash", env),
    basicShell: {
      command: "/bin/sh",
      lineFor: (program, variable, value) => `${variable}=${shellWord(value)} ${shellWord(program)}`,
    },
    userShell: (env) => ({
      command: (env.SHELL && find(env.SHELL, env)) || (find("bash", env) ?? "/bin/sh"),
      args: shellArgs,
    }),
    typedWord: shellWord,
    wrapperExtension: "",
    wrapperText: ({ words, comment, defaults = {}, env = {} }) =>
      [
        "#!/bin/sh",
        ...(comment ? [`# ${comment}`] : []),
        ...Object.entries(defaults).map(([name, value]) => `[ -n "$${name}" ] || export ${name}=${shellWord(value)}`),
        ...Object.entries(env).map(([name, value]) => `export ${name}=${shellWord(value)}`),
        `exec ${words.map(shellWord).join(" ")} "$@"`,
        "",
      ].join("\n"),
    hasShebangs: true,
    python: "python3",
  };
}

/** What each takes before a command, in order of preference. The first two stand for the user's own choice. */
export const TERMINAL_FLAGS: Record<string, string[]> = {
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

/** A command line that ends in an option, such as `wezterm start --`, says for itself how it takes a command. */
export function withTerminalFlags(name: string, args: string[]): string[] {
  return args.at(-1)?.startsWith("-") ? args : [...args, ...(TERMINAL_FLAGS[name] ?? ["-e"])];
}

export const terminalScripts: Pick<Terminals, "custom" | "opening"> = {
  custom(command, args) {
    const name = posix.basename(command);
    return { name, command, args: [...withTerminalFlags(name, args), "/bin/sh"] };
  },
  opening(terminal, folder, words) {
    // macOS runs a file of this type when it is opened in a terminal.
    const file = posix.join(folder, "launch.command");
    return { file, script: `#!/bin/sh\nexec ${words.map(shellWord).join(" ")}\n`, args: [...terminal.args, file] };
  },
};
