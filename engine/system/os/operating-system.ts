// All that differs between Linux, macOS and Windows. Each has a folder here, and none does anything until it is called.
import type { Environment } from "../environment.ts";

export interface OperatingSystem {
  name: "Linux" | "macOS" | "Windows";
  processes: Processes;
  programs: Programs;
  files: Files;
  terminals: Terminals;
}

/** A start that this process could not learn. The first release wrote it for every process on Windows. */
export const UNKNOWN_START = "unknown";

export interface ProcessEntry {
  pid: number;
  parent: number;
  /** 0 where there are no process groups. */
  group: number;
  /** Opaque. With the pid, it tells one process from another. */
  started: string;
  /** As `Date.now` counts. */
  startedAt: number;
  /** Of the variable that was asked for, if the process has it. */
  value: string | undefined;
  /** Its command line. It may be empty once the process has gone. */
  words: () => string[];
}

/** With `new`, those that this process can't have started may be left out. */
export type Scope = "all" | "new";

/** Holds a child and all that it starts, whatever they do. */
export interface Enclosure {
  pids: () => number[];
  close: () => void;
}

export interface Processes {
  /** How much too early `startedAt` can be. */
  startErrorMs: number;
  /** Whether the environment of some of the user's own processes can't be read. */
  hidesEnvironments: boolean;
  /** Whether a detached child is merely in a group of its own, and so is spared the terminal's Ctrl-C. */
  hasGroups: boolean;
  /** This process's part of a `ProcessIdentity`. Call it once, before starting any process that is to be found. */
  identify: () => { boot: string; namespace: string; started: string; hardware?: string };
  /** Whether the Vibe process that `identify` described so is alive. Undefined if that can't be told. */
  isAlive: (pid: number, started: string) => boolean | undefined;
  /** The live processes. It never blocks for long. */
  list: (variable: string, scope: Scope) => Promise<ProcessEntry[]>;
  /** The process may have just ended. Where there are no signals, each of them ends it at once. */
  signal: (entry: ProcessEntry, signal: NodeJS.Signals) => void;
  /** Does to a live child what closing its terminal would. */
  hangUp: (pid: number) => void;
  /** Gets ready to enclose a child the moment that it has started. Only a system without groups has it. */
  encloser?: () => (pid: number) => Enclosure;
}

/** A script that runs one command with the script's own arguments. */
export interface Wrapper {
  words: string[];
  comment?: string;
  /** Set for the command unless they are set already. */
  defaults?: Environment;
  env?: Environment;
}

export interface Programs {
  /** The path of a program, as the user's shell would find it. */
  find: (name: string, env: Environment) => string | undefined;
  /** All of that name on the PATH, in its order. */
  findAll: (name: string, env: Environment) => readonly string[];
  /** What to start for a command, so that a file of its name in the working folder is not run in its place. */
  startable: (command: string, env: Environment) => string;
  /** The environment that Vibe was started with, as its own code and its children need it. */
  adapt: (env: Environment) => Environment;
  /** The bash that runs setup and checks by default, if there is one. */
  bash: (env: Environment) => string | undefined;
  /** The shell that every machine has, and a line of it that starts a program with one more variable. */
  basicShell: { command: string; lineFor: (program: string, variable: string, value: string) => string };
  /** The user's own shell, as their terminal would start it. */
  userShell: (env: Environment) => { command: string; args: string[] };
  /** A word of a command that the user is to paste into their own shell. */
  typedWord: (word: string) => string;
  wrapperExtension: string;
  wrapperText: (wrapper: Wrapper) => string;
  /** Whether `#!` makes a script a program that anything can start. */
  hasShebangs: boolean;
  python: string;
}

export interface Files {
  /** The variables that name the home folder, the one that counts first. */
  homeVariables: string[];
  /** A path that exists, and in which no file can be. */
  nowhere: string;
  /** How much of a task's title goes into its worktree's name. */
  titleChars: number;
  /** Whether a folder can be synced to the disk. */
  syncsFolders: boolean;
  /** The codes with which renaming fails for a moment, while another process has the file open. */
  busyCodes: string[];
}

/** A terminal program, and the arguments that come before the script that it is to run. */
export interface Terminal {
  name: string;
  command: string;
  args: string[];
  /** Folders, one of which must exist: on macOS the command is `open` for every app. */
  bundles?: string[];
}

export interface Terminals {
  hasDisplay: (env: NodeJS.ProcessEnv) => boolean;
  /** Best first. */
  known: (env: Environment) => Terminal[];
  /** One that the user gives as a command line. */
  custom: (command: string, args: string[]) => Terminal;
  /** A script that runs one command, and the arguments with which a terminal runs that script. */
  opening: (terminal: Terminal, folder: string, words: string[]) => { file: string; script: string; args: string[] };
}
