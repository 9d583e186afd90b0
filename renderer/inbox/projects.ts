import { VibeClient } from "../../engine/client/client.ts";
import { jsonOf, send } from "../../engine/client/requests.ts";
import { API_ROOT, type ServedProject } from "../../engine/contract/http.ts";
import type { Seam } from "../../engine/contract/seam.ts";
import { isDesktop, seam, shell } from "../connection/bridge.ts";
import { pairedEndpoint } from "../connection/pairing.ts";
import { hrefOf, navigate } from "../state/route.ts";
import { useWindowState } from "../state/window.ts";

/** A project as the inbox reaches it. It need not be the window's own. */
export interface Reached extends Pick<Seam, "call"> {
  root: string;
  /** Shows one of its runs in full. */
  open: (run: string) => Promise<void>;
}

interface Reach {
  projects: Reached[];
  problems: string[];
}

export function ownProject(): Reached {
  return {
    root: useWindowState.getState().root ?? "",
    call: (name, input) => seam.call(name, input),
    open: async (run) => navigate({ screen: "run", run }),
  };
}

/** The window's own project comes first. */
export async function reachProjects(): Promise<Reach> {
  const own = ownProject();
  const { projects, problems } = await (isDesktop ? throughApp() : throughServer());
  return { projects: [own, ...projects.filter(({ root }) => root !== own.root)], problems };
}

async function throughApp(): Promise<Reach> {
  const { roots, problems } = await shell.call("inboxProjects", {});
  const projects = roots.map((root): Reached => ({
    root,
    // The app checks the name and the input, and gives that operation's output.
    call: (name, input) => shell.call("inboxCall", { root, name: name as never, input }) as never,
    open: (run) => shell.call("inboxOpen", { root, run }),
  }));
  return { projects, problems };
}

/** A browser has the projects that its server offers it, and no others. */
async function throughServer(): Promise<Reach> {
  const token = pairedEndpoint()?.token ?? "";
  const list = `${location.origin}${API_ROOT}/projects`;
  const served = (await jsonOf(await send(list, { headers: { Authorization: `Bearer ${token}` } }))) as ServedProject[];
  const projects = served.map(({ id, root }): Reached => {
    const client = new VibeClient({ endpoint: { api: `${list}/${id}`, token }, name: "browser" });
    return {
      root,
      call: (name, input) => client.call(name, input),
      open: async (run) => location.assign(`?project=${id}${hrefOf({ screen: "run", run })}`),
    };
  });
  return { projects, problems: [] };
}
