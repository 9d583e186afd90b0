import { shell } from "electron";
import { shellOperations, type ShellInput, type ShellName, type ShellOutput } from "../../engine/contract/desktop.ts";
import { parseInput, VibeError } from "../../engine/contract/errors.ts";
import { operations } from "../../engine/contract/operations.ts";
import { Run } from "../../engine/contract/run.ts";
import type { Desktop } from "../desktop.ts";
import { openInEditor } from "../system/editor.ts";
import type { AppWindow } from "../windows/app-window.ts";

type Handlers = {
  [Name in ShellName]: (
    desktop: Desktop,
    window: AppWindow,
    input: ShellInput<Name>,
  ) => ShellOutput<Name> | Promise<ShellOutput<Name>>;
};

const handlers: Handlers = {
  state: (desktop, window) => desktop.stateOf(window),
  recentProjects: (desktop) => desktop.memory.recentProjects(),
  openRecent(desktop, _window, { root }) {
    if (desktop.memory.recentRoots.includes(root)) return desktop.openProject(root);
    throw new VibeError("forbidden", "That folder is not a recent project. Use Open folder to choose it.");
  },
  forgetRecent: (desktop, _window, { root }) => desktop.forget(root),
  openFolder: (desktop, window) => desktop.chooseProject(window),
  openSample: (desktop) => desktop.openSample(),
  async openInEditor(desktop, window, place) {
    await desktop.login.firstAttempt;
    await openInEditor(desktop.host, window.seam(), place);
  },
  openLink: (_desktop, _window, { url }) => shell.openExternal(new URL(url).href),
  viewing: (_desktop, window, { run }) => window.view(run),
  async pairingCode(desktop, { root }) {
    if (root) return (await desktop.server).pairingCode(root);
    throw new VibeError("forbidden", "This window has no project. Open one first.");
  },
  inboxProjects: (desktop) => desktop.inbox.list(),
  inboxCall(desktop, _window, { root, name, input }) {
    const seam = desktop.inbox.find(root).seam("window");
    // The app may now drive a run there, and must be able to say when that needs the user again.
    if (operations[name].output === Run) desktop.projects.follow(root);
    // The seam validates the input.
    return seam.call(name, input as never);
  },
  inboxOpen: (desktop, _window, { root, run }) => desktop.openProject(desktop.inbox.find(root).root, run),
  async retryPath(desktop, window) {
    await desktop.login.retry();
    return desktop.stateOf(window);
  },
};

export function callShell(desktop: Desktop, window: AppWindow, name: unknown, input: unknown): unknown {
  if (!isShellName(name)) throw new VibeError("not_found", "The app has no operation of that name.");
  // TypeScript can't see that the schema and the handler come from the same row.
  return handlers[name](desktop, window, parseInput(shellOperations[name].input, input) as never);
}

function isShellName(name: unknown): name is ShellName {
  return typeof name === "string" && Object.hasOwn(shellOperations, name);
}
