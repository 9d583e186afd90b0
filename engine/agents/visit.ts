import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { messageOf, VibeError } from "../contract/errors.ts";
import { Secrets } from "../system/secrets.ts";
import { Agent, type AgentCallbacks } from "./agent.ts";
import type { Installation } from "./installation.ts";
import { planAcpLaunch } from "./launch.ts";
import { knownKeys } from "./profiles/keys.ts";
import { adviceOnSignIn, Refusal } from "./refusal.ts";
import type { AgentEntry } from "./registry.ts";
import { Remembered } from "./remembered.ts";

export interface Visit {
  profile?: string;
  signal: AbortSignal;
  /** By default an empty folder, because opening a conversation starts the MCP servers of the project that it is in. */
  cwd?: string;
  /** The run that it is for, if any. */
  uuid?: string;
  callbacks?: AgentCallbacks;
}

export class SignInNeeded extends VibeError {}

/** Starts an agent for some work that sends no prompt, and stops it again. */
export async function visitAgent<Result>(
  entry: AgentEntry,
  installation: Installation,
  { profile, signal, cwd, uuid = "probe", callbacks = {} }: Visit,
  work: (agent: Agent) => Promise<Result>,
): Promise<Result> {
  const secrets = new Secrets(knownKeys(installation));
  const remembered = new Remembered(installation.dataDir, entry.id);
  const empty = mkdtempSync(join(tmpdir(), "vibe-probe-"));
  let agent: Agent | undefined;
  try {
    const plan = await planAcpLaunch(entry, installation, {
      env: installation.env,
      cwd: cwd ?? empty,
      profile,
      signal,
    });
    secrets.add(plan.key ?? "");
    const onNotice = (message: string): void => callbacks.onNotice?.(secrets.mask(message));
    agent = new Agent({ entry, plan, uuid, signal: () => signal, callbacks: { ...callbacks, onNotice } });
    remembered.noteOffer(await agent.initialize());
    return await work(agent);
  } catch (error) {
    const signIn =
      error instanceof Refusal && error.kind === "sign_in"
        ? adviceOnSignIn(entry, remembered.offer, profile)
        : undefined;
    const { code, remedy } =
      error instanceof Refusal ? ({ code: "agent_failed", remedy: signIn?.remedy } as const) : VibeError.from(error);
    throw new (signIn ? SignInNeeded : VibeError)(
      code,
      (signIn ? `${signIn.advice} ` : "") + secrets.mask(messageOf(error)),
      { remedy },
    );
  } finally {
    await agent?.shutdown();
    rmSync(empty, { recursive: true, force: true, maxRetries: 3 });
  }
}
