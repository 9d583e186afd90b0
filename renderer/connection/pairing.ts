import { pair, type Endpoint } from "../../engine/client/requests.ts";
import { API_ROOT } from "../../engine/contract/http.ts";
import { hrefOf } from "../state/route.ts";

// Unlike a cookie, this storage belongs to one port. It is read at each request, so pairing one tab pairs them all.
const TOKEN_KEY = "token";
const PROJECT_KEY = "project";

/** The project in the page's address, or else the one that was last paired. */
export function pairedEndpoint(): Endpoint | undefined {
  const token = localStorage.getItem(TOKEN_KEY);
  const project = new URLSearchParams(location.search).get("project") ?? localStorage.getItem(PROJECT_KEY);
  if (!token || !project) return undefined;
  return { api: `${location.origin}${API_ROOT}/projects/${encodeURIComponent(project)}`, token };
}

/** Trades a code for the token, and points the page's address at the code's project. */
export async function pairWith(code: string): Promise<void> {
  const { token, project } = await pair(location.origin, code);
  localStorage.setItem(TOKEN_KEY, token);
  localStorage.setItem(PROJECT_KEY, project.id);
  history.replaceState(null, "", `?project=${project.id}${location.hash}`);
}

/** The code of a pairing link. Taking it removes it from the address and the history, and leads to any run that the link names. */
export function takeLinkCode(): string | undefined {
  const code = /^#pair=(.+)/.exec(location.hash)?.[1];
  if (!code) return undefined;
  const address = new URL(location.href);
  const run = address.searchParams.get("run");
  address.searchParams.delete("run");
  address.hash = run ? hrefOf({ screen: "run", run }) : "";
  history.replaceState(null, "", address);
  return code;
}
