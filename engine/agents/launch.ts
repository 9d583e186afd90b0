import { delimiter, extname, join } from "node:path";
import { VibeError } from "../contract/errors.ts";
import type { Environment } from "../system/environment.ts";
import { ensureFile } from "../system/files.ts";
import type { Away } from "../system/launcher.ts";
import { system } from "../system/os/index.ts";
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
import { commandFile } from "./integrate/stable-command.ts";
import { nodeFor, ownNode } from "./own-node.ts";
import { knownKeys, readKey } from "./profiles/keys.ts";
import { renderProfile, renderProfileAway, type Rendered } from "./profiles/render.ts";
import { findProfile } from "./profiles/saved.ts";
import type { AgentEntry, Program } from "./registry.ts";
import { Remembered } from "./remembered.ts";
import { admissionOf, ownVariables } from "./sandboxed.ts";
import { findMethod } from "./sign-in.ts";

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
  const plan = planOf(entry, entry.acp, requireInstalled(entry, installation), installation, request);
  const { env, args, key, modelToChoose } = await withProfile(entry, installation, { ...request, env: plan.env });
  return { ...plan, args: [...plan.args, ...args], env, key, modelToChoose };
}

/** For a runner, which gets nothing of the user's but the profile. The plan's `env` adds to the runner's own. */
export async function planAcpLaunchAway(
  entry: AgentEntry,
  installation: Installation,
  request: LaunchRequest,
  { seesHome, put, admit }: Away,
): Promise<AcpPlan> {
  const { command, args = [], env } = entry.acp;
  const own = admit && ownVariables(entry, installation.env);
  const withPath = { ...request, env: { ...own, ...request.env, PATH: installation.env.PATH ?? "" } };
  const plan = seesHome
    ? planOf(entry, entry.acp, requireInstalled(entry, installation), installation, withPath)
    : { command, args, env: { ...request.env, ...env }, cwd: request.cwd };
  const profile = findProfile(installation.dataDir, request.profile);
  const key = profile?.key && (await readKey(profile, installation, request.signal));
  const rendered = await renderProfileAway(entry, profile, { key, model: request.model }, plan.env, put);
  await admit?.(admissionOf(entry, profile, installation, rendered.env));
  return {
    ...plan,
    args: [...plan.args, ...rendered.args],
    env: rendered.env,
    key,
    modelToChoose: rendered.modelToChoose,
  };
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

/**
 * The agent's own way to sign in: the one in its entry, or else one that it offers. No profile applies, since a profile
 * has no login.
 */
export function planSignIn(
  entry: AgentEntry,
  installation: Installation,
  request: Pick<LaunchPlan, "env" | "cwd">,
  methodId?: string,
): LaunchPlan {
  if (entry.sign_in && entry.terminal && !methodId) {
    const plan = planOwnCli(entry, installation, request);
    return { ...plan, args: [...plan.args, ...entry.sign_in.args] };
  }
  const plan = planOf(entry, entry.acp, requireInstalled(entry, installation), installation, request);
  const methods = new Remembered(installation.dataDir, entry.id).offer?.sign_in;
  const isOpen = !methodId && (methods === undefined || methods.length > 1);
  const method = isOpen ? undefined : findMethod(entry, methods ?? [], methodId);
  if (method?.terminal)
    return { ...plan, args: [...plan.args, ...method.terminal.args], env: { ...plan.env, ...method.terminal.env } };
  // Vibe's own command lets the user choose, and speaks ACP to the agent.
  return {
    ...request,
    command: commandFile(installation.dataDir),
    args: ["agents", "sign-in", entry.id, ...(method ? [method.id] : [])],
  };
}

function planOwnCli(entry: AgentEntry, installation: Installation, request: LaunchRequest): LaunchPlan {
  const { terminal, name } = entry;
  if (!terminal) throw new VibeError("wrong_state", `${name} has no terminal command. Give it one in agents.json.`);
  for (const program of terminal.fallback ? [terminal, terminal.fallback] : [terminal]) {
    const location = locateProgram(entry, program.command, installation);
    if (location) return planOf(entry, program, location, installation, request);
  }
  throw notInstalled(entry, terminal.command, installation);
}

function planOf(
  entry: AgentEntry,
  program: Program,
  location: Location,
  installation: Installation,
  request: LaunchRequest,
): LaunchPlan {
  const [command = "", ...lead] = wordsToRun(entry, location, installation);
  return {
    command,
    args: [...lead, ...(program.args?.map((arg) => expand(arg, installation)) ?? [])],
    env: { ...withCompanions(entry, installation, request.env), ...program.env },
    cwd: request.cwd,
  };
}

function wordsToRun(entry: AgentEntry, { path, source }: Location, installation: Installation): string[] {
  if (path === process.execPath) return [ownNode(installation)];
  return source === "vibe" && /^\.[cm]?js$/.test(extname(path)) ? [nodeFor(entry, installation), path] : [path];
}

/** An adapter looks on the PATH for the program that it drives. One that Vibe installed with it comes last there. */
function withCompanions(entry: AgentEntry, installation: Installation, env: Environment): Environment {
  const command = entry.package?.with && entry.terminal?.command;
  const location = command && locateProgram(entry, command, installation);
  if (!location || location.source !== "vibe") return env;
  const folder = join(installation.dataDir, "runtime", entry.id);
  const words = wordsToRun(entry, location, installation);
  ensureFile(join(folder, command + system.programs.wrapperExtension), system.programs.wrapperText({ words }), 0o755);
  return { ...env, PATH: [env.PATH, folder].filter(Boolean).join(delimiter) };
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
