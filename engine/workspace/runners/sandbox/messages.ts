// What the sandbox's programs say to each other. The host starts the keeper, and the keeper starts the porter inside.
import type { Socket } from "node:net";
import type { Environment } from "../../../system/environment.ts";
import type { Admission } from "../../../system/launcher.ts";
import type { View } from "./view.ts";

/** In the keeper's own folder. Each connection to it is handed to the porter. */
export const DOOR = "door";

export interface SandboxPlan {
  root: string;
  dataDir: string;
  view: View;
  /** Of the programs inside. */
  env: Environment;
  /** Files for the home folder there. */
  files: Record<string, string>;
  /** Always allowed, beside those in the user's config. */
  addresses: string[];
}

/** An address, or the path of a write. */
export interface Blocked {
  kind: "domain" | "write";
  target: string;
}

export type ToKeeper = { start: SandboxPlan } | { admit: Admission };
export type ToPorter =
  | { begin: Pick<SandboxPlan, "env"> & Pick<View, "links"> }
  | { put: string; text: string }
  | { get: string }
  | { relay: string[] };

/** The first line on a connection. A shell has one for each of its three streams. */
export type Errand =
  | { shell: string; stream: "stdin" | "stdout" | "stderr" }
  | { port: number }
  | { terminal: string; columns: number; rows: number };

/** These two go as lines on a terminal's connection. */
export type ToTerminal = { keys: string } | { columns: number; rows: number };
export type FromTerminal = { text: string } | { code: number };

export function sendLine(socket: Socket, message: Errand | ToTerminal | FromTerminal): boolean {
  return socket.write(`${JSON.stringify(message)}\n`);
}
