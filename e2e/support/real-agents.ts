import { existsSync } from "node:fs";
import { resolve } from "node:path";
import { onTestFinished } from "vitest";
import { ModelServer } from "./model/server.ts";
import { startPrivateNetwork, whyNoPrivateNetwork } from "./private-network.ts";
import type { World } from "./world.ts";

interface RealAgent {
  program: string;
  /** Leads the agent to the model at `url`, with a key that opens nothing. */
  env(url: string): Record<string, string>;
}

/** `.ci/install-agents.sh` installs each in the folder of its id. */
const REAL_AGENTS = {
  claude: {
    program: "claude-agent-acp",
    env: (url) => ({
      ANTHROPIC_BASE_URL: url,
      ANTHROPIC_API_KEY: "dummy-key-for-tests",
      CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: "1",
      CLAUDE_CODE_DISABLE_OFFICIAL_MARKETPLACE_AUTOINSTALL: "1",
      CLAUDE_CODE_MAX_RETRIES: "0",
    }),
  },
} satisfies Record<string, RealAgent>;

type RealAgentId = keyof typeof REAL_AGENTS;

function programOf(id: RealAgentId): string {
  return resolve(process.env.VIBE_TEST_AGENTS ?? "", id, "node_modules", ".bin", REAL_AGENTS[id].program);
}

export function whyNoRealAgent(id: RealAgentId): string | null {
  if (existsSync(programOf(id))) return whyNoPrivateNetwork();
  return `${id} is not installed: run "bash .ci/install-agents.sh DIR" and set VIBE_TEST_AGENTS=DIR`;
}

/** Puts a real agent on a world's PATH, confined to a network that holds nothing but the model that is returned. */
export async function installRealAgent(world: World, id: RealAgentId): Promise<ModelServer> {
  const agent: RealAgent = REAL_AGENTS[id];
  const network = await startPrivateNetwork();
  const model = new ModelServer(network.socket);
  onTestFinished(() => model.close());
  Object.assign(world.env, agent.env(network.url));
  world.bin.write({ [agent.program]: `#!/bin/sh\nexec ${network.enter} '${programOf(id)}' "$@"\n` });
  return model;
}
