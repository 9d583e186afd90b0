import { jsonOf, pair, send, type Endpoint } from "../../engine/client/requests.ts";
import { API_ROOT, type PairRequest, type ServedProject } from "../../engine/contract/http.ts";
import { hrefOf } from "../state/route.ts";

// Unlike a cookie, this storage belongs to one port. It is read at each request, so pairing one tab pairs them all.
const TOKEN_KEY = "token";
const PROJECT_KEY = "project";
const DEVICE_KEY = "device";

/** Whether the page came through the user's TLS proxy, and so is likely not on the computer that runs Vibe. */
export const isRemote = location.protocol === "https:";

/** What the user says of a device as they pair it. */
export type DeviceChoices = Omit<PairRequest, "code">;

export function ownDeviceId(): string | null {
  return localStorage.getItem(DEVICE_KEY);
}

/** The project in the page's address, or else the one that was last paired. */
export function pairedEndpoint(): Endpoint | undefined {
  const token = localStorage.getItem(TOKEN_KEY);
  const project = new URLSearchParams(location.search).get("project") ?? localStorage.getItem(PROJECT_KEY);
  if (!token || !project) return undefined;
  return { api: `${location.origin}${API_ROOT}/projects/${encodeURIComponent(project)}`, token };
}

/** Trades a code for the token, and points the page's address at the code's project. */
export async function pairWith(code: string, choices?: DeviceChoices): Promise<void> {
  const { token, project, device } = await pair(location.origin, code, choices);
  localStorage.setItem(TOKEN_KEY, token);
  localStorage.setItem(DEVICE_KEY, device?.id ?? "");
  turnTo(project.id);
}

/** A device outlasts its server, and the next one at that address may have another project. False if it has none. */
export async function turnToServedProject(): Promise<boolean> {
  const headers = { Authorization: `Bearer ${localStorage.getItem(TOKEN_KEY)}` };
  const [project] = (await jsonOf(await send(`${API_ROOT}/projects`, { headers }))) as ServedProject[];
  if (!project) return false;
  // The screen that the address names was the other project's.
  location.hash = "";
  turnTo(project.id);
  return true;
}

function turnTo(project: string): void {
  localStorage.setItem(PROJECT_KEY, project);
  history.replaceState(null, "", `?project=${project}${location.hash}`);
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
