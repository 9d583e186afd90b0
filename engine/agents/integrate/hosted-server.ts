import type { McpServer } from "@agentclientprotocol/sdk/unstable";
import { INTEGRATION_NAME } from "../../contract/integration.ts";
import { ownCli } from "../../system/own-cli.ts";
import type { Installation } from "../installation.ts";

/** `vibe mcp`, as a hosted agent is given it with its conversation. Nothing is written to the agent's config. */
export function hostedServer({ root, dataDir, programs }: Installation & { root: string }, run: string): McpServer {
  const { command, args, env } = ownCli(programs);
  return {
    name: INTEGRATION_NAME,
    command,
    args: [...args, "mcp", "-C", root],
    env: Object.entries({ ...env, VIBE_DATA_DIR: dataDir, VIBE_RUN: run }).map(([name, value]) => ({ name, value })),
  };
}
