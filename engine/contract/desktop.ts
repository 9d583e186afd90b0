import { z } from "zod";
import type { ErrorBody } from "./errors.ts";
import { PairingCode } from "./http.ts";
import { INBOX_CALLS } from "./inbox.ts";
import { WatchTarget } from "./service-operations.ts";
import { RunId } from "./values.ts";

export const RecentProject = z.object({ root: z.string(), name: z.string(), missing: z.boolean() });
export type RecentProject = z.infer<typeof RecentProject>;

export const WindowState = z.object({
  /** The window's project, or null in the welcome window. */
  root: z.string().nullable(),
  platform: z.string(),
  /** The user's home folder, for shortening paths. */
  home: z.string(),
  /** Set while the user's environment could not be read from their login shell, so agents may only seem to be missing. */
  path_problem: z.string().nullable(),
});
export type WindowState = z.infer<typeof WindowState>;

const nothing = z.strictObject({});
const root = z.strictObject({ root: z.string() });

/** What a window can ask of the desktop app itself, beside the operations of its project. */
export const shellOperations = {
  state: { input: nothing, output: WindowState },
  recentProjects: { input: nothing, output: z.array(RecentProject) },
  /** Only a project in the recent list. */
  openRecent: { input: root, output: z.void() },
  forgetRecent: { input: root, output: z.void() },
  /** Shows the system's folder picker, and opens the choice. */
  openFolder: { input: nothing, output: z.void() },
  /** Makes the sample project, starts its task and opens it. */
  openSample: { input: nothing, output: z.void() },
  /** Opens the worktree, or one of its files at a line. */
  openInEditor: {
    input: z.strictObject({ run: RunId, path: z.string().min(1).optional(), line: z.int().min(1).optional() }),
    output: z.void(),
  },
  openLink: { input: z.strictObject({ url: z.url({ protocol: /^https?$/ }) }), output: z.void() },
  /** Says which run the window shows, so that no notification is raised for it. */
  viewing: { input: z.strictObject({ run: RunId.nullable() }), output: z.void() },
  /** Makes a code that pairs one browser with the window's project. */
  pairingCode: { input: nothing, output: PairingCode },
  /** Every project that the user has had a run in, and a sentence about each that can't be opened. */
  inboxProjects: { input: nothing, output: z.object({ roots: z.array(z.string()), problems: z.array(z.string()) }) },
  /** One of the inbox's operations, in one of those projects. */
  inboxCall: { input: root.extend({ name: z.enum(INBOX_CALLS), input: z.unknown() }), output: z.unknown() },
  /** Opens the window of one of those projects, on a run. */
  inboxOpen: { input: root.extend({ run: RunId }), output: z.void() },
  retryPath: { input: nothing, output: WindowState },
} as const;

export type ShellName = keyof typeof shellOperations;
export type ShellInput<Name extends ShellName> = z.input<(typeof shellOperations)[Name]["input"]>;
export type ShellOutput<Name extends ShellName> = z.output<(typeof shellOperations)[Name]["output"]>;

/** What the native menu can ask a window to do. The window handles the keys itself; the menu only shows them. */
export const MENU_KEYS = {
  new_task: "CmdOrCtrl+N",
  palette: "CmdOrCtrl+K",
  settings: "CmdOrCtrl+,",
  next_needs_me: "CmdOrCtrl+J",
  approve: "CmdOrCtrl+Enter",
  reject: "CmdOrCtrl+Shift+Enter",
  cancel: "CmdOrCtrl+.",
} as const;
export type MenuCommand = keyof typeof MENU_KEYS;

/** From the app to a window. Signals sent before the window listens are kept for it. */
export type Signal =
  { type: "show_run"; run: string } | { type: "menu"; command: MenuCommand } | { type: "state"; state: WindowState };

export const StreamRequest = z.discriminatedUnion("stream", [
  z.strictObject({ stream: z.literal("feed") }),
  z.strictObject({ stream: z.literal("run"), run: RunId, after: z.int().min(0) }),
  z.strictObject({ stream: z.literal("screen"), target: WatchTarget }),
]);
export type StreamRequest = z.infer<typeof StreamRequest>;

/** Electron drops an error's fields on the way across, so failures travel as values. */
export type Reply<Value = unknown> = { value: Value } | { error: ErrorBody };

/** `window.vibe`: all that the preload script exposes. A window reaches its own project, and others only through the inbox. */
export interface Bridge {
  call(name: string, input: unknown): Promise<Reply>;
  shell(name: string, input: unknown): Promise<Reply>;
  /** Gives the id of a new stream. The app closes a window's streams when it reloads or closes. */
  openStream(request: StreamRequest): Promise<Reply<number>>;
  /**
   * The stream's next item, once there is one, or null when it has ended. It comes as JSON, since Electron copies an
   * object twice on the way, field by field.
   */
  pull(stream: number): Promise<Reply<string | null>>;
  closeStream(stream: number): Promise<Reply>;
  /** Returns the function that stops listening. */
  onSignal(listener: (signal: Signal) => void): () => void;
}

/** Each run's preview has a session of its own, in memory, so that two runs' servers share no cookie. */
export function previewPartitionOf(uuid: string): string {
  return `preview-${uuid}`;
}

/** The app prints this line once its first window is up, so that whatever started it can tell that from a crash. */
export const APP_READY_LINE = "Vibe is open.";
