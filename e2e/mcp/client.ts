import { spawn } from "node:child_process";
import { once } from "node:events";
import { onTestFinished } from "vitest";
import { parseJsonLines } from "../support/json-lines.ts";
import { until } from "../support/until.ts";

export interface ServerPlan {
  command: string;
  args: string[];
  cwd: string;
  env: Record<string, string>;
}

/** Starts an MCP server on stdio and greets it. Anything on its stdout that isn't JSON fails the test. */
export async function connect({ command, args, cwd, env }: ServerPlan) {
  const server = spawn(command, args, { cwd, env, stdio: ["pipe", "pipe", "inherit"] });
  const closed = once(server, "close");
  let output = "";
  let lastId = 0;
  server.stdout.setEncoding("utf8").on("data", (text) => (output += text));

  const send = (message: object) => server.stdin.write(`${JSON.stringify({ jsonrpc: "2.0", ...message })}\n`);

  async function request(method: string, params: object = {}) {
    const id = ++lastId;
    send({ id, method, params });
    return until(
      // oxlint-disable-next-line typescript/no-explicit-any
      () => parseJsonLines<any>(output).find((reply) => reply.id === id),
      () => `an answer to ${method} in:\n${output}`,
    );
  }

  async function call(name: string, input: object = {}): Promise<{ text: string; failed: boolean }> {
    const { result, error } = await request("tools/call", { name, arguments: input });
    return error ? { text: error.message, failed: true } : { text: result.content[0].text, failed: !!result.isError };
  }

  /** Closes the server's stdin, and gives its exit code. */
  async function close(): Promise<number | null> {
    server.stdin.end();
    return (await closed)[0];
  }
  onTestFinished(async () => {
    await close();
  });

  const clientInfo = { name: "test", version: "1" };
  await request("initialize", { protocolVersion: "2025-06-18", capabilities: {}, clientInfo });
  send({ method: "notifications/initialized" });
  return { request, call, close };
}
