import { isAbsolute, resolve } from "node:path";
import { stripVTControlCharacters } from "node:util";
import { defaultAgent, noAgentInstalled, requireInstalled } from "../agents/installation.ts";
import { findProfile } from "../agents/profiles/saved.ts";
import { findAgent } from "../agents/registry.ts";
import { VibeError } from "../contract/errors.ts";
import { configuredBudget, ignoredInProject } from "../contract/ignored-settings.ts";
import { LIMITS } from "../contract/limits.ts";
import type { Overrides, ProjectInfo, StartNotice } from "../contract/operations.ts";
import { isRemote, runnerOf } from "../contract/runners.ts";
import { DEFAULT_PERMISSIONS, type Gate, type Settings, type Workflow } from "../contract/settings.ts";
import { isBoundForForge } from "../contract/stages/source.ts";
import { firstLine } from "../contract/wording.ts";
import { configuredGates, configuredWorkflow, defaultGates, WORKFLOW_PHASES } from "../contract/workflows.ts";
import { requireIdentity } from "../git/identity.ts";
import { currentBranch } from "../git/repository.ts";
import { checkChoice, defaultProfile, namedChoice, reviewerChoice } from "../session/agent-choice.ts";
import { readProjectConfig, readUserConfig } from "../store/config.ts";
import { folderWithin, isInside, realPathOf, statsOf } from "../system/files.ts";
import { findBase, provideBase } from "./base-branch.ts";
import { orderOf } from "./order.ts";
import { requireOnBase, settingsOfQuestion } from "./origin.ts";
import type { Project } from "./project.ts";
import { permissionsOn, requireRunner } from "./runners.ts";
import { shellFor } from "./shell.ts";
import { stackingOf } from "./stack.ts";
import { startNotices } from "./start-notices.ts";

const TITLE_CHARS = 72;

export function titleOf(prompt: string): string {
  const text = stripVTControlCharacters(prompt)
    .replace(/^[\s#]+(?=\S)/, "")
    .replace(/[^\P{Cc}\r\n]/gu, " ");
  return firstLine(text, TITLE_CHARS) || "Untitled task";
}

export const BUILT_IN_DEFAULTS: ProjectInfo["defaults"] = {
  workflow: "quick",
  gates: defaultGates("quick"),
  permissions: DEFAULT_PERMISSIONS,
  checks: [],
  setup: [],
  copy: [],
  propose_message: true,
};

/** What a task gets unless it says otherwise, and a warning for each key that the project may not set. */
export async function defaultsOf(
  project: Project,
  chosen?: Workflow,
): Promise<{ defaults: ProjectInfo["defaults"]; warnings: string[] }> {
  const user = readUserConfig(project.dataDir);
  const { values, ignored } = readProjectConfig(project.store);
  const config = { ...BUILT_IN_DEFAULTS, ...user, ...values };
  const { checks, setup, copy, teardown, tests, shell, reviewer, reviewer_model, propose_message } = config;
  const permissions = permissionsOn(project.dataDir, runnerOf(user));
  const workflow = chosen ?? configuredWorkflow(user, values);
  const gates = configuredGates(workflow, user, values);
  const agent = config.agent ?? defaultAgent(project)?.id;
  const base = config.base ?? (await currentBranch(project.git)) ?? undefined;
  const warnings = ignored.map((key) => `"${key}" in .vibe/config.json is ignored: only your own config can set it.`);
  if (chosen !== "ask") warnings.push(...ignoredInProject(user, values, chosen));
  const budget = configuredBudget(user, values);
  const instructions = mergeKeys(user.instructions, values.instructions);
  // That profile is for the reviewer that the user chose, and its key must not go to one that a project chooses.
  const reviewer_profile = reviewer === user.reviewer ? user.reviewer_profile : undefined;
  const optional = {
    profile: user.profile,
    reviewer,
    reviewer_profile,
    reviewer_model,
    budget,
    instructions,
    propose_message,
    land: user.land,
    at_limit: user.at_limit,
    fallback: user.fallback,
    push_ci_fixes: user.push_ci_fixes,
    runner: runnerOf(user),
  };
  const commands = { checks, setup, copy, teardown, tests, shell };
  const { folder } = project;
  return { defaults: { agent, workflow, base, folder, gates, permissions, ...commands, ...optional }, warnings };
}

function mergeKeys<Value extends object>(weaker: Value | undefined, stronger: Value | undefined): Value | undefined {
  return weaker && stronger ? { ...weaker, ...stronger } : (stronger ?? weaker);
}

/**
 * A task's settings, or an error if anything that they name doesn't exist. If the base is a remote's branch, its local
 * one is made. The warnings for a draft leave out what may have changed by the time that it starts.
 */
export async function settingsFor(
  project: Project,
  overrides: Overrides,
  isDraft = false,
): Promise<{ settings: Settings; warnings: string[] }> {
  const { defaults, warnings } = await defaultsOf(project, overrides.workflow);
  const given: Overrides = Object.fromEntries(Object.entries(overrides).filter(([, value]) => value !== undefined));
  const { dataDir } = project;
  given.agent ??= findProfile(dataDir, given.profile)?.agent ?? defaults.agent;
  Object.assign(given, await stackingOf(project, given));
  if (given.with_changes) given.base ??= (await currentBranch(project.git)) ?? undefined;
  const fixed = given.workflow === "ask" && (await settingsOfQuestion(project.git, given));
  const { agent, base, ...rest } = {
    ...defaults,
    ...given,
    ...fixed,
    budget: mergeKeys(defaults.budget, given.budget),
  };
  const found = await findBase(project.git, base);
  const runner = runnerOf(rest);
  requireRunner(dataDir, runner);
  if (!agent && isRemote(runner))
    throw new VibeError("invalid_input", `Choose the agent to use on "${runner}". It need not be installed here.`);
  if (!agent) throw noAgentInstalled();
  const profile = given.profile ?? defaultProfile(dataDir, findAgent(dataDir, agent));
  const settings = { ...rest, ...checkChoice(dataDir, { agent, profile, model: rest.model }), base: found.branch };
  settings.permissions = given.permissions ?? permissionsOn(dataDir, runner);
  settings.shell = isRemote(runner) ? (settings.shell ?? "bash") : shellFor(project, settings.shell);
  if (given.folder) settings.folder = requireFolder(project, given.folder);
  if (given.reviewer && given.reviewer !== defaults.reviewer) {
    Object.assign(settings, { reviewer_profile: given.reviewer_profile, reviewer_model: given.reviewer_model });
  }
  if (settings.reviewer) settings.reviewer = reviewerChoice(dataDir, settings).agent;
  const outside = settings.copy.find((path) => isAbsolute(path) || path.split(/[\\/]/).includes(".."));
  if (outside) throw new VibeError("bad_config", `"copy" names ${outside}. It takes only paths inside the project.`);
  for (const name of settings.fallback ?? []) namedChoice(dataDir, settings, name);
  Object.assign(settings, await orderOf(project, settings, isDraft));
  requireSettingsFit(settings);
  warnings.push(...(await provideBase(project.git, found)));
  if (!isDraft) warnings.push(...(await noticesAtStart(project, settings)));
  return { settings, warnings };
}

export function requireSettingsFit(settings: Settings): void {
  if (Buffer.byteLength(JSON.stringify(settings)) <= LIMITS.settingsBytes) return;
  throw new VibeError("too_large", "The checks, setup and instructions come to over 24 KiB. Move some into a file.");
}

/** The command that starts a dev server, as the config has it now. */
export function devCommandOf({ store, dataDir }: Project): string | undefined {
  return readProjectConfig(store).values.dev ?? readUserConfig(dataDir).dev;
}

export async function noticesAtStart({ git }: Project, settings: Settings): Promise<string[]> {
  if (settings.workflow === "ask" || settings.pr || settings.stacked_on) return [];
  const notices = await startNotices(git, settings);
  // A run that is bound for a forge fetches its base.
  const holds = ({ uncommitted }: StartNotice): boolean =>
    uncommitted ? !settings.with_changes : !isBoundForForge(settings);
  return notices.filter(holds).map(({ message }) => message);
}

/** Undefined for the top of the project. */
function requireFolder({ root }: Project, written: string): string | undefined {
  const path = realPathOf(resolve(root, written));
  if (isInside(root, path) && statsOf(path)?.isDirectory()) return folderWithin(root, path);
  throw new VibeError("invalid_input", `The project has no folder ${written}. Give its path from the project's top.`);
}

/** As `requireRunnable`, for a run that is about to begin. */
export async function requireStartable(project: Project, settings: Settings): Promise<void> {
  await requireRunnable(project, settings);
  if (settings.with_changes && settings.workflow !== "ask") await requireOnBase(project.git, settings);
}

/** Refuses, before anything is made, a run that could not get to its end. */
export async function requireRunnable(project: Project, settings: Settings): Promise<void> {
  const { agent, reviewer, workflow, shell } = settings;
  const agents = reviewer && WORKFLOW_PHASES[workflow].includes("review") ? [agent, reviewer] : [agent];
  const runner = runnerOf(settings);
  requireRunner(project.dataDir, runner);
  const entries = agents.map((id) => findAgent(project.dataDir, id));
  // Another machine has its own programs, and says what it lacks when the run gets there.
  if (!isRemote(runner)) {
    for (const entry of entries) requireInstalled(entry, project);
    if (shell) shellFor(project, shell);
  }
  await requireIdentity(project.git);
}

/** A race always has it, or the fastest run would win unseen. */
export function withMergeGate(gates: Gate[]): Gate[] {
  return gates.includes("merge") ? gates : [...gates, "merge"];
}
