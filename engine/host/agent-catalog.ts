import { locateAgent, type Installation } from "../agents/installation.ts";
import { Installs } from "../agents/installs.ts";
import { limitationsOf } from "../agents/limitations.ts";
import type { Probe } from "../agents/probe.ts";
import { canSignIn } from "../agents/refusal.ts";
import { findAgent, isBuiltIn, type AgentEntry } from "../agents/registry.ts";
import { Remembered } from "../agents/remembered.ts";
import { findMethod } from "../agents/sign-in.ts";
import { DIRECT, type AgentOperationName, type AgentStatus } from "../contract/agents.ts";
import type { SignInMethod } from "../contract/offers.ts";
import type { Input, Output } from "../contract/operations.ts";
import type { Model } from "../contract/values.ts";
import { readUserConfig } from "../store/config.ts";
import type { LaunchPlan } from "../system/supervisor.ts";

/** The user's agents and profiles, as one host sees them. None of it needs a project. */
export class AgentCatalog {
  readonly installation: Installation;
  readonly installs: Installs;
  readonly closing: AbortSignal;
  readonly #probes = new Set<Promise<unknown>>();

  constructor(installation: Installation, closing: AbortSignal) {
    this.installation = installation;
    this.installs = new Installs(installation);
    this.closing = closing;
  }

  /** As `Seam.call`, for a caller that has no project. */
  async call<Name extends AgentOperationName>(name: Name, input: Input<Name>, isAgent = false): Promise<Output<Name>> {
    const [{ admit }, { catalogHandlers }] = await Promise.all([import("./admit.ts"), import("./catalog-handlers.ts")]);
    return catalogHandlers[name]({ catalog: this }, admit(name, input, isAgent));
  }

  /** The name of the user's default profile. */
  get chosenProfile(): string {
    return readUserConfig(this.installation.dataDir).profile?.toLowerCase() ?? DIRECT;
  }

  find(agent: string): AgentEntry {
    return findAgent(this.installation.dataDir, agent);
  }

  statusOf(entry: AgentEntry): AgentStatus {
    const { id, name, aliases = [], scripted = false, package: pinned } = entry;
    const location = locateAgent(entry, this.installation);
    const { models, offer } = new Remembered(this.installation.dataDir, id);
    return {
      id,
      name,
      aliases,
      scripted,
      installed: location !== undefined,
      installing: this.installs.has(id),
      install_error: location ? null : this.installs.failureOf(id),
      command: entry.acp.command,
      path: location?.path ?? null,
      source: location?.source ?? null,
      package: pinned ? { name: pinned.name, version: pinned.version } : null,
      has_terminal: entry.terminal !== undefined,
      has_sign_in: canSignIn(entry, offer),
      added: !isBuiltIn(id),
      models,
      options: offer?.options ?? null,
      offer: offer ?? null,
      limitations: limitationsOf(entry),
    };
  }

  probe(entry: AgentEntry, probe: Omit<Probe, "signal">): Promise<Model[]> {
    return this.whileOpen(async () =>
      (await import("../agents/probe.ts")).probeAgent(entry, this.installation, { ...probe, signal: this.closing }),
    );
  }

  /** Asks the agent for its methods, and gives the chosen one's id. `plan` is set if that needs a terminal. */
  async wayToSignIn(
    name: string,
    cwd: string,
    choose: (methods: SignInMethod[]) => Promise<string | undefined>,
  ): Promise<{ method: string; plan?: LaunchPlan }> {
    const [{ visitAgent }, { planSignIn }] = await Promise.all([
      import("../agents/visit.ts"),
      import("../agents/launch.ts"),
    ]);
    const { installation, closing: signal } = this;
    const entry = this.find(name);
    const methods = await this.whileOpen(() =>
      visitAgent(entry, installation, { signal }, async (agent) => agent.greeting.sign_in),
    );
    const { id, terminal } = findMethod(entry, methods, await choose(methods));
    return { method: id, plan: terminal && planSignIn(entry, installation, { env: installation.env, cwd }, id) };
  }

  /** For work that starts an agent, which closing must wait for. */
  whileOpen<Result>(work: () => Promise<Result>): Promise<Result> {
    this.closing.throwIfAborted();
    const working = work();
    this.#probes.add(working);
    return working.finally(() => this.#probes.delete(working));
  }

  /** For the host, once it has aborted `closing`. Resolves when no process of an install or a probe is left. */
  async close(): Promise<void> {
    await Promise.allSettled([this.installs.close(), ...this.#probes]);
  }
}
