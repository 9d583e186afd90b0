import { create } from "zustand";
import { VibeClient, type ConnectionState } from "../../engine/client/client.ts";
import type { ShellInput, ShellName, ShellOutput, WindowState } from "../../engine/contract/desktop.ts";
import { messageOf, VibeError } from "../../engine/contract/errors.ts";
import type { Seam } from "../../engine/contract/seam.ts";
import { pairedEndpoint, pairWith, takeLinkCode } from "./pairing.ts";
import type { Shell } from "./shell.ts";

interface Connection {
  state: ConnectionState;
  /** Why the last code did not pair, or the project did not open. */
  problem: string | null;
}

export const useConnection = create<Connection>(() => ({ state: "connecting", problem: null }));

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
    if (code) void pairAndReload(code);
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
export function pairAndReload(code: string): Promise<void> {
  return pairWith(code).then(() => location.reload(), noteProblem);
}

/** `root` is null if the browser must pair first. A used link still opens if the browser is paired already. */
async function openProject(client: VibeClient): Promise<WindowState> {
  const code = takeLinkCode();
  if (code) await pairWith(code).catch(noteProblem);
  const project = pairedEndpoint() && (await client.call("project", {}).catch(noteUnlessUnpaired));
  if (project) {
    document.title = `${project.name} – Vibe`;
    useConnection.setState({ problem: null });
  }
  const platform = /Mac|iPhone|iPad/.test(navigator.userAgent) ? "darwin" : "other";
  return { root: project?.root ?? null, platform, home: "", path_problem: null };
}

function noteProblem(error: unknown): undefined {
  useConnection.setState({ problem: messageOf(error) });
}

/** These two are what the pairing screen is there for, and need no other words. */
function noteUnlessUnpaired(error: unknown): undefined {
  if (!["unauthorized", "not_found"].includes(VibeError.from(error).code)) noteProblem(error);
}
