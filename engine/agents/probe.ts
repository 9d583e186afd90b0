import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { VibeError, messageOf } from "../contract/errors.ts";
import type { Model } from "../contract/values.ts";
import { Secrets } from "../system/secrets.ts";
import { Agent, type AgentCallbacks } from "./agent.ts";
import type { Installation } from "./installation.ts";
import { planAcpLaunch } from "./launch.ts";
import { rememberModels } from "./models.ts";
import { modeFor } from "./modes.ts";
import { knownKeys } from "./profiles/keys.ts";
import { findProfile } from "./profiles/saved.ts";
import { adviceOnSignIn, Refusal } from "./refusal.ts";
import type { AgentEntry } from "./registry.ts";

/**
 * Starts an agent and opens a conversation, but sends no prompt. Gives the models that it offers. This happens in an
 * empty folder, because opening a conversation starts the MCP servers of the project that it is in.
 */
export async function probeAgent(
  entry: AgentEntry,
  installation: Installation,
  { profile, signal, onNotice }: { profile?: string; signal: AbortSignal; onNotice?: (message: string) => void },
): Promise<Model[]> {
  const { env, dataDir } = installation;
  const secrets = new Secrets(knownKeys(installation));
  const cwd = mkdtempSync(join(tmpdir(), "vibe-probe-"));
  let agent: Agent | undefined;
  try {
    const plan = await planAcpLaunch(entry, installation, { env, cwd, profile, signal });
    secrets.add(plan.key ?? "");
    const callbacks: AgentCallbacks = {
      onUpdate: () => {},
      onPermission: () => Promise.resolve("cancel"),
      onNotice: (message) => onNotice?.(secrets.mask(message)),
    };
    agent = new Agent({ entry, plan, uuid: "probe", signal, callbacks });
    await agent.initialize();
    await agent.open();
    await agent.holdMode(modeFor(entry, "ask", false));
    const models = agent.models?.models ?? [];
    if (!findProfile(dataDir, profile)) rememberModels(dataDir, entry.id, models);
    return models;
  } catch (error) {
    const signIn = error instanceof Refusal && error.kind === "sign_in" ? adviceOnSignIn(entry, profile) : undefined;
    const { code, remedy } =
      error instanceof Refusal ? ({ code: "agent_failed", remedy: signIn?.remedy } as const) : VibeError.from(error);
    throw new VibeError(code, (signIn ? `${signIn.advice} ` : "") + secrets.mask(messageOf(error)), { remedy });
  } finally {
    await agent?.shutdown();
    rmSync(cwd, { recursive: true, force: true, maxRetries: 3 });
  }
}
