import { InMemoryTransport, LATEST_PROTOCOL_VERSION, type Tool } from "@modelcontextprotocol/server";
import { test } from "vitest";
import { createMcpServer } from "../../engine/mcp/tools.ts";
import { code, expectGenerated, table } from "./generated.ts";

/** Asks as an agent would. */
async function toolsOf(run?: string): Promise<Tool[]> {
  const [client, served] = InMemoryTransport.createLinkedPair();
  const server = createMcpServer(() => Promise.reject(new Error("Listing the tools needs no project.")), run);
  await server.connect(served);
  const ask = (method: string, params: Record<string, unknown>) =>
    new Promise<unknown>((resolve) => {
      client.onmessage = (message) => resolve("result" in message && message.result);
      void client.send({ jsonrpc: "2.0", id: method, method, params });
    });
  const clientInfo = { name: "manual", version: "1" };
  await ask("initialize", { protocolVersion: LATEST_PROTOCOL_VERSION, capabilities: {}, clientInfo });
  const { tools } = (await ask("tools/list", {})) as { tools: Tool[] };
  await server.close();
  return tools;
}

test("the reference has every MCP tool", async () => {
  const everywhere = (await toolsOf()).map(({ name }) => name);
  const rows = (await toolsOf("1a")).map(({ name, description, inputSchema: { properties = {}, required = [] } }) => [
    code(name),
    Object.keys(properties)
      .map((field) => code(required.includes(field) ? field : `${field}?`))
      .join(", "),
    everywhere.includes(name) ? "Always" : "Inside a run",
    description!,
  ]);
  await expectGenerated("mcp.md", { tools: table(["Tool", "Input", "Offered", "What the agent is told"], rows) });
});
