import { extname } from "node:path";
import { VibeError } from "../contract/errors.ts";
import { Secrets } from "../system/secrets.ts";
import type { LaunchPlan } from "../system/supervisor.ts";
import {
  expand,
  locateProgram,
  notInstalled,
  requireInstalled,
  type Installation,
  type Location,
} from "./installation.ts";
import { ownNode } from "./own-node.ts";
import { knownKeys, readKey } from "./profiles/keys.ts";
import { renderProfile, type Rendered } from "./profiles/render.ts";
import { findProfile } from "./profiles/saved.ts";
import type { AgentEntry, Program } from "./registry.ts";

export interface LaunchRequest extends Pick<LaunchPlan, "env" | "cwd"> {
  /** A profile's name. Without one, the agent uses its own login. */
  profile?: string;
  /** Replaces the profile's model. */
  model?: string;
  /** Stops a command that prints the key. */
  signal?: AbortSignal;
}

export interface AcpPlan extends LaunchPlan {
  /** The profile's key, which is in `env`. */
  key?: string;
  /** A model that the plan doesn't set, and that must be chosen once a session is open. */
  modelToChoose?: string;
}

export interface TerminalRequest extends LaunchRequest {
  session?: string;
  /** The plan is only to be shown: no key is read, and those that `env` has are masked. */
  dryRun?: boolean;
}

export async function planAcpLaunch(
  entry: AgentEntry,
  installation: Installation,
  request: LaunchRequest,
): Promise<AcpPlan> {
  const plan = planOf(entry.acp, requireInstalled(entry, installation), installation, request);
  const { env, args, key, modelToChoose } = await withProfile(entry, installation, { ...request, env: plan.env });
  return { ...plan, args: [...plan.args, ...args], env, key, modelToChoose };
}

/** The agent's own CLI, continuing a conversation if one is named and the registry says how. */
export async function planTerminalLaunch(
  entry: AgentEntry,
  installation: Installation,
  request: TerminalRequest,
): Promise<LaunchPlan> {
  const { session, dryRun } = request;
  const plan = planOwnCli(entry, installation, request);
  const { env, args, terminalArgs } = await withProfile(entry, installation, { ...request, env: plan.env });
  const resumeArgs = session ? entry.terminal?.resume_args?.map((arg) => arg.split("${session}").join(session)) : [];
  const whole = { ...plan, args: [...plan.args, ...args, ...terminalArgs, ...(resumeArgs ?? [])], env };
  return dryRun ? new Secrets(knownKeys(installation)).maskValue(whole) : whole;
}

/** The agent's own way to sign in. No profile applies, since a profile has no login. */
export function planSignIn(
  entry: AgentEntry,
  installation: Installation,
  request: Pick<LaunchPlan, "env" | "cwd">,
): LaunchPlan {
  if (!entry.sign_in) {
    const advice = `Sign in the way that its manual says, or give it "sign_in" in agents.json.`;
    throw new VibeError("wrong_state", `Vibe doesn't know how to sign in to ${entry.name}. ${advice}`);
  }
  const plan = planOwnCli(entry, installation, request);
  return { ...plan, args: [...plan.args, ...entry.sign_in.args] };
}

function planOwnCli(entry: AgentEntry, installation: Installation, request: LaunchRequest): LaunchPlan {
  const { terminal, name } = entry;
  if (!terminal) throw new VibeError("wrong_state", `${name} has no terminal command. Give it one in agents.json.`);
  for (const program of terminal.fallback ? [terminal, terminal.fallback] : [terminal]) {
    const location = locateProgram(entry, program.command, installation);
    if (location) return planOf(program, location, installation, request);
  }
  throw notInstalled(entry, terminal.command, installation);
}

function planOf(program: Program, location: Location, installation: Installation, request: LaunchRequest): LaunchPlan {
  const { path, source } = location;
  const isScript = source === "vibe" && /^\.[cm]?js$/.test(extname(path));
  const args = program.args?.map((arg) => expand(arg, installation)) ?? [];
  return {
    command: isScript || path === process.execPath ? ownNode(installation) : path,
    args: isScript ? [path, ...args] : args,
    env: { ...request.env, ...program.env },
    cwd: request.cwd,
  };
}

async function withProfile(
  entry: AgentEntry,
  installation: Installation,
  { profile: name, model, env, signal, dryRun }: TerminalRequest,
): Promise<Rendered & { key?: string }> {
  const profile = findProfile(installation.dataDir, name);
  const key = profile?.key && (dryRun ? Secrets.MASK : await readKey(profile, installation, signal));
  return { ...renderProfile(entry, profile, { key, model }, env, installation.dataDir), key };
}
