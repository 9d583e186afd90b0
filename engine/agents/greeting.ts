import type * as acp from "@agentclientprotocol/sdk/unstable";
import { z } from "zod";
import { version } from "../../package.json";
import type { Features, SignInMethod } from "../contract/offers.ts";
import type { Connection } from "./connection.ts";
import { valueAt, type AgentEntry } from "./registry.ts";

const START_TIMEOUT_MS = 30_000;

/** Agents use their own tools for files and commands. Some work worse when offered the client's. */
const CAPABILITIES: acp.ClientCapabilities = {
  auth: { terminal: true },
  session: { notices: {}, compaction: {} },
  elicitation: { form: {} },
  _meta: { terminal_output_delta: true },
};

const Terminal = z.object({
  type: z.literal("terminal"),
  args: z.array(z.string()).default([]),
  env: z.record(z.string(), z.string()).default({}),
});
const Method = z.object({
  id: z.string(),
  name: z.string(),
  description: z.string().nullish(),
  type: z.enum(["agent", "terminal"]).optional(),
});

/** What an agent says of itself, before it has a conversation. */
export interface Greeting {
  /** The requests that it serves. */
  can: Record<"resume" | "load" | "fork" | "list" | "steer", boolean>;
  features: Features;
  sign_in: SignInMethod[];
}

export async function greet(entry: AgentEntry, connection: Connection): Promise<Greeting> {
  const request = { protocolVersion: 1, clientInfo: { name: "vibe", version }, clientCapabilities: CAPABILITIES };
  const timeoutMs = entry.acp.start_timeout_ms ?? START_TIMEOUT_MS;
  const reply = await connection.ask<acp.InitializeResponse>("initialize", "initialize", request, timeoutMs);
  if (reply.protocolVersion !== 1)
    throw connection.failure(`speaks ACP ${reply.protocolVersion}, not 1`, "Use another version of it.");
  const { sessionCapabilities: sessions, loadSession, promptCapabilities } = reply.agentCapabilities ?? {};
  const can = {
    resume: Boolean(sessions?.resume),
    load: Boolean(loadSession),
    fork: Boolean(sessions?.fork) && !entry.acp.bound_to_folder,
    list: Boolean(sessions?.list),
    steer: valueAt(reply, "_meta.steering.supported") === true,
  };
  const features = {
    steering: can.steer || entry.acp.pulls_messages !== undefined,
    resume: can.resume || can.load,
    fork: can.fork,
    sessions: can.list,
    images: promptCapabilities?.image === true,
  };
  return { can, features, sign_in: [reply.authMethods].flat().flatMap(methodOf) };
}

/** Some agents mark a terminal's method in its `_meta`. */
function methodOf(listed: unknown): SignInMethod | [] {
  const method = Method.safeParse(listed).data;
  const marked = Terminal.safeParse(listed).data ?? Terminal.safeParse(valueAt(listed, "_meta")).data;
  if (!method) return [];
  return {
    id: method.id,
    name: method.name,
    description: method.description || undefined,
    terminal: marked && { args: marked.args, env: marked.env },
  };
}
