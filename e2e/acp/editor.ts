import * as acp from "@agentclientprotocol/sdk";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { createInterface } from "node:readline";
import { onTestFinished } from "vitest";
import { BUILT_CLI } from "../support/paths.ts";
import { until } from "../support/until.ts";
import type { World } from "../support/world.ts";
import { expectValid, type Line } from "./schema.ts";

interface Habits {
  capabilities?: acp.ClientCapabilities;
  /** By default it approves everything. */
  onPermission?: (request: acp.RequestPermissionRequest, withdrawn: AbortSignal) => Promise<string | undefined>;
  onForm?: (request: acp.CreateElicitationRequest) => acp.CreateElicitationResponse;
}

export function wordsIn(updates, kind = "agent_message_chunk"): string {
  return updates.flatMap((update) => (update.sessionUpdate === kind ? (update.content.text ?? "") : [])).join("");
}

/** The SDK's client on the built `vibe acp`. When the test ends, all that either side wrote is checked against the schema. */
export async function openEditor(world: World, { capabilities, onPermission, onForm }: Habits = {}) {
  const child = spawn(process.execPath, [BUILT_CLI, "acp"], { cwd: world.home.path, env: world.env, detached: true });
  const ended = once(child, "close");
  const lines: Line[] = [];
  // oxlint-disable-next-line typescript/no-explicit-any
  const updates: any[] = [];
  const requests: acp.RequestPermissionRequest[] = [];
  child.stdin.on("error", () => {});
  const readable = new ReadableStream({
    start(controller) {
      createInterface(child.stdout)
        .on("line", (text) => {
          lines.push({ from: "agent", text });
          const message = JSON.parse(text);
          if (message.method === "session/update") updates.push(message.params.update);
          else controller.enqueue(message);
        })
        .on("close", () => controller.close());
    },
  });
  const writable = new WritableStream({
    write(message) {
      lines.push({ from: "client", text: JSON.stringify(message) });
      child.stdin.write(`${JSON.stringify(message)}\n`);
    },
  });
  const { agent } = acp
    .client({ name: "test" })
    .onRequest("session/request_permission", async ({ params, signal }) => {
      requests.push(params);
      const optionId = onPermission ? await onPermission(params, signal) : params.options[0].optionId;
      return { outcome: optionId ? { outcome: "selected", optionId } : { outcome: "cancelled" } };
    })
    .onRequest("elicitation/create", ({ params }) => onForm!(params))
    .connect({ readable, writable });
  const quit = async () => {
    child.stdin.end();
    return (await ended)[0];
  };
  onTestFinished(async () => {
    await quit();
    expectValid(lines);
  });
  const greeting = await agent.request("initialize", { protocolVersion: 2, clientCapabilities: capabilities });
  const place = { cwd: world.project.path, mcpServers: [] };

  const editor = {
    agent,
    greeting,
    updates,
    requests,
    quit,
    pid: child.pid!,
    ended,
    sessionId: "",
    async begin(more: Partial<acp.NewSessionRequest> = {}) {
      const session = await agent.request("session/new", { ...place, ...more });
      editor.sessionId = session.sessionId;
      return session;
    },
    reopen(method: "session/load" | "session/resume", sessionId: string) {
      editor.sessionId = sessionId;
      return agent.request(method, { ...place, sessionId });
    },
    /** Gives how the turn ended, and what came in it. */
    async say(words: string | acp.ContentBlock[]) {
      const start = updates.length;
      const prompt: acp.ContentBlock[] = typeof words === "string" ? [{ type: "text", text: words }] : words;
      const { stopReason } = await agent.request("session/prompt", { sessionId: editor.sessionId, prompt });
      return { stopReason, updates: updates.slice(start), text: wordsIn(updates.slice(start)) };
    },
    set: (configId: string, value: string) =>
      agent.request("session/set_config_option", { sessionId: editor.sessionId, configId, value }),
    withdrawn: () => lines.filter(({ text }) => JSON.parse(text).method === "$/cancel_request"),
    last: (kind: string) => updates.findLast(({ sessionUpdate }) => sessionUpdate === kind),
    shows: (text: string) =>
      until(
        () => wordsIn(updates).includes(text),
        () => `${text} in ${wordsIn(updates)}`,
      ),
  };
  return editor;
}

/** An editor with a new session. */
export async function openThread(world: World, habits?: Habits) {
  const editor = await openEditor(world, habits);
  await editor.begin();
  return editor;
}
