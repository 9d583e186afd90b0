import * as acp from "@agentclientprotocol/sdk";
import { randomUUID } from "node:crypto";
import { isAbsolute } from "node:path";
import { Readable, Writable } from "node:stream";
import { version } from "../../package.json";
import { VibeError, type ErrorCode } from "../contract/errors.ts";
import { LIMITS } from "../contract/limits.ts";
import { withCommand } from "../contract/remedies.ts";
import { listSessions, runsOf } from "./listing.ts";
import type { OpenProject } from "./ports.ts";
import { Session } from "./session.ts";

const SIGN_IN = {
  id: "sign-in",
  name: "Sign in to your coding agent",
  description: "Vibe has no account. This opens the sign-in of the agent that it gives your tasks to.",
};

const CAPABILITIES: acp.AgentCapabilities = {
  loadSession: true,
  promptCapabilities: { image: true, embeddedContext: true },
  sessionCapabilities: { list: {}, resume: {}, close: {} },
};

const CALLERS_FAULTS: ErrorCode[] = ["invalid_input", "too_large", "wrong_state", "not_found", "not_a_repository"];

interface Serving {
  input: Readable;
  output: Writable;
  /** Opens the project that holds a folder. */
  open: (folder: string) => Promise<OpenProject>;
  /** Whose sessions are listed when the editor names no folder. */
  folder: string;
  onError: (error: unknown) => void;
}

/** Serves ACP on a pair of streams, until the editor closes the input. No run stops for that. */
export async function serveAcp({ input, output, open, folder, onError }: Serving): Promise<void> {
  const sessions = new Map<string, Session>();
  let capabilities: acp.ClientCapabilities = {};

  function sessionOf(id: string): Session {
    const session = sessions.get(id);
    if (!session) throw acp.RequestError.sessionNotFound(id);
    return session;
  }

  async function openSession(
    { cwd, mcpServers = [], sessionId }: Omit<acp.ResumeSessionRequest, "sessionId"> & { sessionId?: string },
    replays = false,
  ): Promise<acp.NewSessionResponse> {
    const servers = mcpServers.map(stdioServer);
    const project = await open(absolute(cwd));
    if (sessionId !== undefined) await sessions.get(sessionId)?.settled();
    const [info, all] = await Promise.all([
      project.seam.call("project", {}),
      sessionId === undefined ? [] : project.seam.call("list", {}),
    ]);
    const id = sessionId ?? randomUUID();
    const runs = runsOf(id, all);
    if (sessionId !== undefined && runs.length === 0 && !sessions.has(id)) throw acp.RequestError.sessionNotFound(id);
    const editor = { client: connection.client, capabilities };
    const session = new Session({ id, cwd, servers, editor, project, info });
    void sessions.get(id)?.close();
    sessions.set(id, session);
    await session.takeUp(runs, replays);
    setImmediate(() => void session.begin().catch(onError));
    return { sessionId: id, configOptions: session.options };
  }

  const { agent } = acp.methods;
  const app = acp
    .agent({ name: "vibe" })
    .onRequest(agent.initialize, ({ params }) => {
      capabilities = params.clientCapabilities ?? {};
      return {
        protocolVersion: 1,
        agentInfo: { name: "vibe", title: "Vibe", version },
        agentCapabilities: CAPABILITIES,
        authMethods: [capabilities.auth?.terminal ? { ...SIGN_IN, type: "terminal", args: ["--sign-in"] } : SIGN_IN],
      };
    })
    .onRequest(agent.authenticate, ({ params }) =>
      answer(async () => {
        if (params.methodId !== SIGN_IN.id) throw new VibeError("invalid_input", `The one method is "${SIGN_IN.id}".`);
        for (const session of sessions.values()) await session.signIn();
        return {};
      }),
    )
    .onRequest(agent.session.new, ({ params: { cwd, mcpServers } }) => answer(() => openSession({ cwd, mcpServers })))
    .onRequest(agent.session.load, ({ params }) =>
      answer(async () => ({ configOptions: (await openSession(params, true)).configOptions })),
    )
    .onRequest(agent.session.resume, ({ params }) =>
      answer(async () => ({ configOptions: (await openSession(params)).configOptions })),
    )
    .onRequest(agent.session.list, ({ params }) =>
      answer(async () => {
        const cwd = absolute(params.cwd ?? folder);
        const project = await open(cwd).catch((error: unknown) => {
          if (VibeError.from(error).code !== "not_a_repository") throw error;
        });
        return listSessions(project ? await project.seam.call("list", {}) : [], cwd, params.cursor);
      }),
    )
    .onRequest(agent.session.close, async ({ params }) => {
      const session = sessionOf(params.sessionId);
      await session.close();
      if (sessions.get(params.sessionId) === session) sessions.delete(params.sessionId);
      return {};
    })
    .onRequest(agent.session.setConfigOption, ({ params: { sessionId, configId, value } }) =>
      answer(async () => ({ configOptions: await sessionOf(sessionId).setOption(configId, value) })),
    )
    .onRequest(agent.session.prompt, ({ params, signal }) =>
      answer(async () => ({ stopReason: await sessionOf(params.sessionId).prompt(params.prompt, signal) })),
    )
    .onNotification(agent.session.cancel, ({ params }) => void sessions.get(params.sessionId)?.cancel().catch(onError));

  const stream = acp.ndJsonStream(Writable.toWeb(output), Readable.toWeb(input) as ReadableStream<Uint8Array>, {
    maxMessageBytes: LIMITS.requestBytes,
  });
  const connection = app.connect(stream);
  await connection.closed;
  await Promise.all([...sessions.values()].map((session) => session.close()));
}

/** The SDK would answer any other error with the words "Internal error". */
async function answer<Result>(work: () => Promise<Result>): Promise<Result> {
  try {
    return await work();
  } catch (cause) {
    if (cause instanceof acp.RequestError) throw cause;
    const error = VibeError.from(cause);
    const { code } = CALLERS_FAULTS.includes(error.code)
      ? acp.RequestError.invalidParams()
      : acp.RequestError.internalError();
    throw new acp.RequestError(code, withCommand(error), { code: error.code });
  }
}

function absolute(folder: string): string {
  if (isAbsolute(folder)) return folder;
  throw new VibeError("invalid_input", `Give "cwd" as an absolute path, which ${folder} is not.`);
}

function stdioServer(server: acp.McpServer): acp.McpServerStdio {
  if ("command" in server) return server;
  throw new VibeError("invalid_input", `Vibe passes on only MCP servers that use stdio. Leave "${server.name}" out.`);
}
