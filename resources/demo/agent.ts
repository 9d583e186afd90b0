// The demo agent: a real ACP agent on stdio, with a script in place of a model.
import { agent, methods, ndJsonStream, PROTOCOL_VERSION, RequestError } from "@agentclientprotocol/sdk";
import { randomUUID } from "node:crypto";
import { Readable, Writable } from "node:stream";
import { perform } from "./script.ts";
import { Turn } from "./turn.ts";

/** The script works from the files alone, so a session is only its folder and resuming one loses nothing. */
const folders = new Map<string, string>();
const cancellers = new Map<string, AbortController>();

agent({ name: "vibe-demo" })
  .onRequest(methods.agent.initialize, () => ({
    protocolVersion: PROTOCOL_VERSION,
    agentInfo: { name: "vibe-demo", title: "Demo (scripted)", version: "1" },
    agentCapabilities: { sessionCapabilities: { resume: {} } },
  }))
  .onRequest(methods.agent.session.new, ({ params }) => {
    const sessionId = randomUUID();
    folders.set(sessionId, params.cwd);
    return { sessionId };
  })
  .onRequest(methods.agent.session.resume, ({ params }) => {
    folders.set(params.sessionId, params.cwd);
    return {};
  })
  .onRequest(methods.agent.session.prompt, async ({ params: { sessionId, prompt }, client, signal: closed }) => {
    const folder = folders.get(sessionId);
    if (!folder) throw RequestError.invalidParams({ sessionId });
    const canceller = new AbortController();
    cancellers.set(sessionId, canceller);
    const signal = AbortSignal.any([canceller.signal, closed]);
    const texts = prompt.flatMap((block) => (block.type === "text" ? block.text : []));
    try {
      await perform(new Turn({ client, sessionId, folder, signal }), texts);
      return { stopReason: "end_turn" };
    } catch (error) {
      if (signal.aborted) return { stopReason: "cancelled" };
      throw error;
    }
  })
  .onNotification(methods.agent.session.cancel, ({ params }) => cancellers.get(params.sessionId)?.abort())
  .connect(ndJsonStream(Writable.toWeb(process.stdout), Readable.toWeb(process.stdin)));
