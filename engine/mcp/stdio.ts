import { serveStdio, StdioServerTransport } from "@modelcontextprotocol/server/stdio";
import type { Readable, Writable } from "node:stream";
import { finished } from "node:stream/promises";
import type { Seam } from "../contract/seam.ts";
import { createMcpServer } from "./tools.ts";

/** Serves MCP on a pair of streams, until the client closes the input. */
export async function serveMcp(
  open: () => Promise<Seam>,
  ownRun: string | undefined,
  { input, output, onError }: { input: Readable; output: Writable; onError?: (error: Error) => void },
): Promise<void> {
  const transport = new StdioServerTransport(input, output);
  const server = serveStdio(() => createMcpServer(open, ownRun), { transport, onerror: onError });
  await finished(input);
  await server.close();
}
