import { partsFor } from "../agents/profiles/render.ts";
import { findProfile, readProfiles } from "../agents/profiles/saved.ts";
import { findAgent, type AgentEntry } from "../agents/registry.ts";
import { DIRECT } from "../contract/agents.ts";
import type { Settings } from "../contract/settings.ts";
import { readUserConfig } from "../store/config.ts";

export type AgentChoice = Pick<Settings, "agent" | "profile" | "model" | "effort" | "options">;

/** The choice as a run records it, or an error if the agent or the profile is unknown, or they don't go together. */
export function checkChoice(dataDir: string, { agent, profile: name, model }: AgentChoice): AgentChoice {
  const entry = findAgent(dataDir, agent);
  const profile = findProfile(dataDir, name);
  if (profile) partsFor(entry, profile, model);
  return { agent: entry.id, profile: profile?.name, model };
}

/** The profile in the user's config, unless it is for another agent. */
export function defaultProfile(dataDir: string, entry: AgentEntry): string | undefined {
  const profile = findProfile(dataDir, readUserConfig(dataDir).profile);
  return !entry.scripted && (profile?.agent ?? entry.id) === entry.id ? profile?.name : undefined;
}

/** The choice after a change. Another agent starts as on a new task: the run's model and key weren't meant for it. */
export function changeChoice(dataDir: string, current: AgentChoice, wanted: Partial<AgentChoice>): AgentChoice {
  const entry = findAgent(dataDir, wanted.agent ?? current.agent);
  const kept = entry.id === current.agent ? current : undefined;
  return checkChoice(dataDir, {
    agent: entry.id,
    profile: wanted.profile ?? (kept ? kept.profile : defaultProfile(dataDir, entry)),
    model: wanted.model ?? (wanted.profile ? undefined : kept?.model),
  });
}

/** The builder's agent reviews unless another is named. */
export function reviewerChoice(dataDir: string, settings: Settings): AgentChoice {
  const { reviewer: agent, reviewer_profile: profile, reviewer_model: model } = settings;
  return changeChoice(dataDir, settings, { agent, profile, model });
}

/** What a name in `fallback` stands for: a profile, for its own agent or else for the run's, or an agent. */
export function namedChoice(dataDir: string, current: AgentChoice, name: string): AgentChoice {
  const profile = readProfiles(dataDir).find((each) => each.name === name.toLowerCase());
  if (profile ?? name.toLowerCase() === DIRECT)
    return changeChoice(dataDir, current, { agent: profile?.agent, profile: name });
  return changeChoice(dataDir, current, { agent: name });
}
