import { create } from "zustand";
import { VibeClient, type ConnectionState } from "../../engine/client/client.ts";
import type { ShellInput, ShellName, ShellOutput, WindowState } from "../../engine/contract/desktop.ts";
import { messageOf, VibeError } from "../../engine/contract/errors.ts";
import type { Output } from "../../engine/contract/operations.ts";
import type { Seam } from "../../engine/contract/seam.ts";
import {
  isRemote,
  pairedEndpoint,
  pairWith,
  takeLinkCode,
  turnToServedProject,
  type DeviceChoices,
} from "./pairing.ts";
import type { Shell } from "./shell.ts";

interface Connection {
  state: ConnectionState;
  /** Why the last code did not pair, or the project did not open. */
  problem: string | null;
  /** The code of a link that a device has opened. It is not used until the user has said whether to remember the device. */
  linkCode: string | null;
}

export const useConnection = create<Connection>(() => ({ state: "connecting", problem: null, linkCode: null }));

type Handlers = { [Name in ShellName]?: (input: ShellInput<Name>) => ShellOutput<Name> | Promise<ShellOutput<Name>> };

/** The seam and the shell of a page that a server sent to a browser. */
export function overHttp(): { seam: Seam; shell: Shell } {
  const client = new VibeClient({
    endpoint: pairedEndpoint,
    name: "browser",
    onStateChange: (state) => useConnection.setState({ state }),
  });
  // A browser makes six connections to a server at most, for all its tabs, and each stream holds one.
  client.setPaused(document.hidden);
  document.addEventListener("visibilitychange", () => client.setPaused(document.hidden));
  // A link that is pasted over the page's own address doesn't load it again.
  addEventListener("hashchange", () => {
    const code = takeLinkCode();
    if (!code) return;
    if (!isRemote) void pairAndReload(code);
    else if (client.state !== "connected") useConnection.setState({ linkCode: code, problem: null });
  });

  const handlers: Handlers = {
    state: () => openProject(client),
    viewing: () => undefined,
    openLink: ({ url }) => void window.open(url, "_blank", "noreferrer"),
  };
  const shell: Shell = {
    async call(name, input) {
      const handler = handlers[name];
      if (!handler) throw new VibeError("forbidden", "Only the desktop app can do this.");
      return await handler(input);
    },
    onSignal: () => () => undefined,
  };
  return { seam: client, shell };
}

/** The code may be for another project. Whatever was typed in this one is saved, and survives the reload. */
export function pairAndReload(code: string, choices?: DeviceChoices): Promise<void> {
  return pairWith(code, choices).then(() => location.reload(), noteProblem);
}

/** `root` is null if the browser must pair first. A used link still opens if the browser is paired already. */
async function openProject(client: VibeClient): Promise<WindowState> {
  const code = takeLinkCode();
  if (code && isRemote) useConnection.setState({ linkCode: code });
  else if (code) await pairWith(code).catch(noteProblem);
  const project = pairedEndpoint() && (await readProject(client).catch(noteUnlessUnpaired));
  if (project) {
    document.title = `${project.name} – Vibe`;
    useConnection.setState({ problem: null, linkCode: null });
  }
  const platform = /Mac|iPhone|iPad/.test(navigator.userAgent) ? "darwin" : "other";
  return { root: project?.root ?? null, platform, home: "", path_problem: null };
}

async function readProject(client: VibeClient): Promise<Output<"project">> {
  try {
    return await client.call("project", {});
  } catch (error) {
    if (!isRemote || VibeError.from(error).code !== "not_found" || !(await turnToServedProject())) throw error;
    return client.call("project", {});
  }
}

function noteProblem(error: unknown): undefined {
  useConnection.setState({ problem: messageOf(error) });
}

/** These two are what the pairing screen is there for, and need no other words. */
function noteUnlessUnpaired(error: unknown): undefined {
  if (!["unauthorized", "not_found"].includes(VibeError.from(error).code)) noteProblem(error);
}
