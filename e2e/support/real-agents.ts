import { existsSync, mkdirSync, symlinkSync } from "node:fs";
import { delimiter, dirname, resolve } from "node:path";
import { onTestFinished } from "vitest";
import { locateAgent } from "../../engine/agents/installation.ts";
import { findAgent } from "../../engine/agents/registry.ts";
import type { Files } from "./folder.ts";
import type { Reply } from "./model/provider.ts";
import { ModelServer } from "./model/server.ts";
import { startPrivateNetwork, whyNoPrivateNetwork, type PrivateNetwork } from "./private-network.ts";
import type { World } from "./world.ts";

/** Opens nothing. */
export const DUMMY_KEY = "dummy-key-for-tests";

type Tool = NonNullable<Reply["tool"]>;

interface RealAgent {
  /** What it expects at the end of a base URL. */
  apiPath: string;
  model: string;
  /** Keeps it from retrying, and from waiting for a network that isn't there. */
  env: Record<string, string>;
  /** A login and settings of the user's own, in the home folder. */
  login: Files;
  /** Calls of its own tools. */
  write(path: string, content: string): Tool;
  /** @param isAllAllowed Whether the run allows everything, as a real model would know. */
  shell(command: string, isAllAllowed?: boolean): Tool;
  /** Has its own CLI continue a conversation, answer one prompt and leave. */
  headless(resumeArgs: string[], prompt: string): string[];
}

/** Codex is offered one tool that runs JavaScript, and calls the others from there. */
function throughScript(tool: string, input: unknown): Tool {
  return { name: "exec", input: `text(await tools.${tool}(${JSON.stringify(input)}))` };
}

export const REAL_AGENTS = {
  claude: {
    apiPath: "",
    model: "claude-sonnet-4-5",
    env: {
      CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: "1",
      CLAUDE_CODE_DISABLE_OFFICIAL_MARKETPLACE_AUTOINSTALL: "1",
      CLAUDE_CODE_MAX_RETRIES: "0",
    },
    login: {
      ".claude/.credentials.json": {
        claudeAiOauth: { accessToken: "own-login", expiresAt: 4e12, scopes: ["user:inference"] },
      },
    },
    write: (file_path, content) => ({ name: "Write", input: { file_path, content } }),
    shell: (command) => ({ name: "Bash", input: { command, description: "Run a command" } }),
    headless: (resumeArgs, prompt) => [...resumeArgs, "--print", prompt],
  },
  codex: {
    apiPath: "/v1",
    model: "gpt-6.2-sol",
    env: {},
    login: {
      ".codex/auth.json": { OPENAI_API_KEY: "own-login" },
      ".codex/config.toml": "analytics.enabled = false\nfeatures = { plugins = false, apps = false }\n",
    },
    write: (path, content) =>
      throughScript("apply_patch", `*** Begin Patch\n*** Add File: ${path}\n+${content}*** End Patch`),
    // It asks only about a command that is to run outside its sandbox, and refuses that wish when it has none.
    shell: (cmd, isAllAllowed) =>
      throughScript("exec_command", {
        cmd,
        ...(!isAllAllowed && { sandbox_permissions: "require_escalated", justification: "A test" }),
      }),
    headless: (resumeArgs, prompt) => ["exec", ...resumeArgs, prompt],
  },
  gemini: {
    apiPath: "",
    model: "gemini-2.5-pro",
    env: { METADATA_SERVER_DETECTION: "none", GEMINI_CLI_TRUST_WORKSPACE: "true" },
    login: {
      ".gemini/settings.json": {
        security: { auth: { selectedType: "oauth-personal" } },
        privacy: { usageStatisticsEnabled: false },
        general: { enableAutoUpdate: false, maxAttempts: 1 },
      },
    },
    write: (file_path, content) => ({ name: "write_file", input: { file_path, content } }),
    shell: (command) => ({ name: "run_shell_command", input: { command } }),
    headless: (resumeArgs, prompt) => [...resumeArgs, "--prompt", prompt],
  },
  opencode: {
    apiPath: "/v1",
    model: "test-model",
    env: {
      OPENCODE_DISABLE_AUTOUPDATE: "1",
      OPENCODE_DISABLE_MODELS_FETCH: "1",
      OPENCODE_DISABLE_DEFAULT_PLUGINS: "1",
      npm_config_offline: "true",
    },
    login: { ".local/share/opencode/auth.json": { openai: { type: "api", key: "own-login" } } },
    write: (filePath, content) => ({ name: "write", input: { filePath, content } }),
    shell: (command) => ({ name: "bash", input: { command, description: "Run a command" } }),
    headless: (resumeArgs, prompt) => ["run", ...resumeArgs, prompt],
  },
  qwen: {
    apiPath: "/v1",
    model: "test-model",
    env: { QWEN_CODE_DISABLE_PRECONNECT: "1" },
    login: {
      ".qwen/settings.json": {
        $version: 4,
        security: { auth: { selectedType: "anthropic" } },
        privacy: { usageStatisticsEnabled: false },
        general: { enableAutoUpdate: false },
        ui: { enableFollowupSuggestions: false },
        memory: { enableManagedAutoMemory: false, enableManagedAutoDream: false },
      },
    },
    write: (file_path, content) => ({ name: "write_file", input: { file_path, content } }),
    shell: (command) => ({ name: "run_shell_command", input: { command, is_background: false } }),
    headless: (resumeArgs, prompt) => [...resumeArgs, "--prompt", prompt],
  },
  copilot: {
    apiPath: "/v1",
    model: "test-model",
    env: { COPILOT_OFFLINE: "true", COPILOT_AUTO_UPDATE: "false" },
    login: {},
    write: (path, file_text) => ({ name: "create", input: { path, file_text } }),
    shell: (command) => ({ name: "bash", input: { command, description: "Run a command" } }),
    headless: (resumeArgs, prompt) => [...resumeArgs, "--prompt", prompt],
  },
  pi: {
    apiPath: "/v1",
    model: "test-model",
    env: { PI_OFFLINE: "1" },
    login: {},
    write: (path, content) => ({ name: "write", input: { path, content } }),
    shell: (command) => ({ name: "bash", input: { command } }),
    headless: (resumeArgs, prompt) => [...resumeArgs, "--print", prompt],
  },
} satisfies Record<string, RealAgent>;

export type RealAgentId = keyof typeof REAL_AGENTS;

/** The data folder in which `.ci/install-agents.sh` had Vibe install them. */
const CACHE = resolve(process.env.VIBE_TEST_AGENTS ?? "no-agents");

/** pi needs a newer Node than Vibe does. */
const NEWER_NODE = resolve(CACHE, "node/bin/node");

export function cachedProgram(id: RealAgentId): string | undefined {
  return locateAgent(findAgent(CACHE, id), { dataDir: CACHE, env: { PATH: CACHE }, programs: CACHE })?.path;
}

export function whyNoRealAgent(id: RealAgentId): string | null {
  if (cachedProgram(id) && (id !== "pi" || existsSync(NEWER_NODE))) return whyNoPrivateNetwork();
  return `${id} is not installed: run "bash .ci/install-agents.sh DIR" and set VIBE_TEST_AGENTS=DIR`;
}

async function startModel(): Promise<PrivateNetwork & { model: ModelServer }> {
  const network = await startPrivateNetwork();
  const model = new ModelServer(network.socket);
  onTestFinished(() => model.close());
  return { ...network, model };
}

/**
 * Gives a world the agent as Vibe installed it, a login of the user's own, and a default profile `test` that leads to
 * the model that is returned. From now on the world's programs run in a network that holds nothing but that model.
 *
 * @param reviewer Another agent, which reviews through the same model.
 */
export async function addRealAgent(world: World, id: RealAgentId, reviewer?: RealAgentId): Promise<ModelServer> {
  const { model, url, enter } = await startModel();
  world.wrapper.push(...enter.split(" "));
  mkdirSync(world.data.file("agents"), { recursive: true });
  function add(name: string, agentId: RealAgentId) {
    const agent: RealAgent = REAL_AGENTS[agentId];
    symlinkSync(resolve(CACHE, "agents", agentId), world.data.file(`agents/${agentId}`));
    Object.assign(world.env, agent.env, { TEST_KEY: DUMMY_KEY });
    if (agentId === "pi") world.env.PATH += delimiter + dirname(NEWER_NODE);
    world.home.write(agent.login);
    return { name, base_url: url + agent.apiPath, model: agent.model, key: { source: "env", name: "TEST_KEY" } };
  }
  const profiles = [add("test", id), ...(reviewer ? [add("review", reviewer)] : [])];
  const choices = { agent: id, profile: "test", ...(reviewer && { reviewer, reviewer_profile: "review" }) };
  world.data.write({
    "config.json": { ...JSON.parse(world.data.read("config.json")), ...choices },
    "profiles.json": { profiles },
  });
  return model;
}

/** Puts the agent on a world's PATH, as a user would, and leads it by their own variables to the model that is returned. */
export async function installRealAgent(world: World, id: "claude"): Promise<ModelServer> {
  const { model, url, enter } = await startModel();
  Object.assign(world.env, REAL_AGENTS[id].env, { ANTHROPIC_BASE_URL: url, ANTHROPIC_API_KEY: DUMMY_KEY });
  world.bin.write({ [findAgent(CACHE, id).acp.command]: `#!/bin/sh\nexec ${enter} '${cachedProgram(id)}' "$@"\n` });
  return model;
}
