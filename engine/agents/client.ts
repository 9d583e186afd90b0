// Vibe's side of a connection to an agent. All other files take only types from the SDK, which is slow to load.
import * as acp from "@agentclientprotocol/sdk/unstable";
import type { Child } from "../system/launcher.ts";
import { messageStream } from "./message-stream.ts";
import { valueAt, type AgentEntry } from "./registry.ts";
import { readUpdate } from "./update.ts";

export const { RequestError } = acp;

export interface ClientHandlers {
  /** Any message at all. */
  onSignOfLife: () => void;
  onUpdate: (update: acp.SessionUpdate, sessionId: unknown) => void;
  /** A notification that is the agent's own, and no part of ACP. */
  onExtension: (notification: object, sessionId: unknown) => void;
  onPermission(request: acp.RequestPermissionRequest, signal: AbortSignal): Promise<acp.RequestPermissionResponse>;
  onForm(request: unknown, signal: AbortSignal): Promise<acp.CreateElicitationResponse>;
  /** The agent asks, by the method that its entry names, for what a person has said since its turn began. */
  onPull(sessionId: unknown): Promise<object>;
}

export function connect(
  entry: AgentEntry,
  { stdin, stdout }: Child["pipes"],
  handlers: ClientHandlers,
): acp.ClientConnection {
  const client = acp
    .client({ name: "vibe" })
    .onRequest(acp.methods.client.session.requestPermission, ({ params, signal }) =>
      handlers.onPermission(params, signal),
    )
    .onRequest(acp.methods.client.elicitation.create, ({ params, signal }) => handlers.onForm(params, signal));
  const { pulls_messages: pull } = entry.acp;
  if (pull)
    client.onRequest(
      pull,
      (params) => valueAt(params, "sessionId"),
      ({ params }) => handlers.onPull(params),
    );
  return client.connect(messageStream(stdin, stdout, (message) => takeNotification(message, handlers)));
}

/** True for a session update or a notification of the agent's own, which the SDK then never sees. */
function takeNotification(message: object, { onSignOfLife, onUpdate, onExtension }: ClientHandlers): boolean {
  const { method, params } = message as { method?: unknown; params?: { sessionId?: unknown; update?: unknown } };
  onSignOfLife();
  if (typeof method === "string" && method.startsWith("_") && !("id" in message)) {
    onExtension(message, params?.sessionId);
    return true;
  }
  if (method !== acp.methods.client.session.update) return false;
  const update = readUpdate(params?.update);
  if (update) onUpdate(update, params?.sessionId);
  return true;
}
