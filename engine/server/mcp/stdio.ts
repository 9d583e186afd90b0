import { serveStdio } from "@modelcontextprotocol/server/stdio";
import { finished } from "node:stream/promises";
import type { Seam } from "../../contract/seam.ts";
import { createMcpServer } from "./tools.ts";

/** Serves MCP on this process's stdin and stdout, until the client closes stdin. */
export async function serveMcp(
  open: () => Promise<Seam>,
  ownRun: string | undefined,
  onError: (error: Error) => void,
): Promise<void> {
  const server = serveStdio(() => createMcpServer(open, ownRun), { onerror: onError });
  await finished(process.stdin);
  await server.close();
}
