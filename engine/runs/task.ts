import { isAbsolute } from "node:path";
import { defaultAgent, requireInstalled } from "../agents/installation.ts";
import { findProfile } from "../agents/profiles/saved.ts";
import { findAgent } from "../agents/registry.ts";
import { VibeError } from "../contract/errors.ts";
import { LIMITS } from "../contract/limits.ts";
import type { Overrides, ProjectInfo } from "../contract/operations.ts";
import type { Gate, Settings, Workflow } from "../contract/settings.ts";
import { firstLine, listNames } from "../contract/wording.ts";
import { configuredGates, configuredWorkflow, defaultGates, WORKFLOW_PHASES } from "../contract/workflows.ts";
import { currentBranch, hasIdentity, listRefs, tipOf } from "../git/repository.ts";
import { readProjectConfig, readUserConfig } from "../store/config.ts";
import { checkChoice, defaultProfile, reviewerChoice } from "./agent-choice.ts";
import type { Project } from "./project.ts";

const TITLE_CHARS = 72;

export function titleOf(prompt: string): string {
  const text = prompt.replace(/^[\s#]+(?=\S)/, "").replace(/[^\P{Cc}\r\n]/gu, " ");
  return firstLine(text, TITLE_CHARS) || "Untitled task";
}

export const BUILT_IN_DEFAULTS: ProjectInfo["defaults"] = {
  workflow: "quick",
  gates: defaultGates("quick"),
  permissions: "edits",
  checks: [],
  setup: [],
  copy: [],
};

/** What a task gets unless it says otherwise, and a warning for each key that the project may not set. */
export async function defaultsOf(
  project: Project,
  chosen?: Workflow,
): Promise<{ defaults: ProjectInfo["defaults"]; warnings: string[] }> {
  const user = readUserConfig(project.dataDir);
  const { values, ignored } = readProjectConfig(project.store);
  const config = { ...BUILT_IN_DEFAULTS, ...user, ...values };
  const { permissions, checks, setup, copy, reviewer, reviewer_model } = config;
  const workflow = chosen ?? configuredWorkflow(user, values);
  const gates = configuredGates(workflow, user, values);
  const agent = config.agent ?? defaultAgent(project)?.id;
  const base = config.base ?? (await currentBranch(project.git)) ?? undefined;
  const warnings = ignored.map((key) => `"${key}" in .vibe/config.json is ignored: only your own config can set it.`);
  if (values.gates && gates.length > new Set(values.gates).size) {
    warnings.push(`.vibe/config.json can't remove a gate. Use --gates, or set "gates" in your own config.`);
  }
  if (!chosen && workflow !== config.workflow) {
    warnings.push(`"workflow" in .vibe/config.json is ignored: it would remove one of your gates. Use --workflow.`);
  }
  const budget = mergeKeys(user.budget, values.budget);
  const instructions = mergeKeys(user.instructions, values.instructions);
  // That profile is for the reviewer that the user chose, and its key must not go to one that a project chooses.
  const reviewer_profile = reviewer === user.reviewer ? user.reviewer_profile : undefined;
  const optional = { profile: user.profile, reviewer, reviewer_profile, reviewer_model, budget, instructions };
  return { defaults: { agent, workflow, base, gates, permissions, checks, setup, copy, ...optional }, warnings };
}

function mergeKeys<Value extends object>(weaker: Value | undefined, stronger: Value | undefined): Value | undefined {
  return weaker && stronger ? { ...weaker, ...stronger } : (stronger ?? weaker);
}

/** A task's settings, or an error if anything that they name doesn't exist. */
export async function settingsFor(
  project: Project,
  overrides: Overrides,
): Promise<{ settings: Settings; warnings: string[] }> {
  const { defaults, warnings } = await defaultsOf(project, overrides.workflow);
  const given: Overrides = Object.fromEntries(Object.entries(overrides).filter(([, value]) => value !== undefined));
  const { dataDir } = project;
  given.agent ??= findProfile(dataDir, given.profile)?.agent ?? defaults.agent;
  const { agent, base, ...rest } = { ...defaults, ...given, budget: mergeKeys(defaults.budget, given.budget) };
  const branch = await requireBase(project, base);
  if (!agent) {
    const advice = `Choose one from "vibe agents", or try "vibe demo", which needs none.`;
    throw new VibeError("agent_missing", `No agent is installed. ${advice}`);
  }
  const profile = given.profile ?? defaultProfile(dataDir, findAgent(dataDir, agent));
  const settings = { ...rest, ...checkChoice(dataDir, { agent, profile, model: rest.model }), base: branch };
  if (given.reviewer && given.reviewer !== defaults.reviewer) {
    Object.assign(settings, { reviewer_profile: given.reviewer_profile, reviewer_model: given.reviewer_model });
  }
  if (settings.reviewer) settings.reviewer = reviewerChoice(dataDir, settings).agent;
  const outside = settings.copy.find((path) => isAbsolute(path) || path.split(/[\\/]/).includes(".."));
  if (outside) throw new VibeError("bad_config", `"copy" names ${outside}. It takes only paths inside the project.`);
  if (Buffer.byteLength(JSON.stringify(settings)) > LIMITS.settingsBytes) {
    throw new VibeError("too_large", "The checks, setup and instructions come to over 24 KiB. Move some into a file.");
  }
  return { settings, warnings };
}

/** Refuses, before anything is made, a run that could not get to its end. */
export async function requireRunnable(project: Project, { agent, reviewer, workflow }: Settings): Promise<void> {
  const agents = reviewer && WORKFLOW_PHASES[workflow].includes("review") ? [agent, reviewer] : [agent];
  for (const id of agents) requireInstalled(findAgent(project.dataDir, id), project);
  await requireIdentity(project);
}

export async function requireIdentity({ git }: Project): Promise<void> {
  if (await hasIdentity(git)) return;
  const advice = `Run git config --global user.name "Your Name" and git config --global user.email you@example.com.`;
  throw new VibeError("no_identity", `git doesn't know who you are, so it can't commit. ${advice}`);
}

export async function requireBase({ git }: Project, base: string | undefined): Promise<string> {
  if (base && (await tipOf(git, base))) return base;
  const branches = await branchesOf(git);
  if (branches.length === 0 && (await currentBranch(git))) {
    throw new VibeError("no_commits", "This repository has no commit yet. Make a first commit, then try again.");
  }
  if (!base) throw new VibeError("detached_head", "HEAD is detached. Switch to a branch, or name one with --base.");
  throw new VibeError(
    "not_found",
    `There is no branch ${base} to start from. The branches are ${listNames(branches)}.`,
  );
}

/** The user's branches, without those of runs. */
export async function branchesOf(git: Project["git"]): Promise<string[]> {
  const names = (await listRefs(git, "refs/heads/")).map((ref) => ref.slice("refs/heads/".length));
  return names.filter((name) => !/^vibe\/\d+[a-z]-/.test(name));
}

/** A race always has it, or the fastest run would win unseen. */
export function withMergeGate(gates: Gate[]): Gate[] {
  return gates.includes("merge") ? gates : [...gates, "merge"];
}
