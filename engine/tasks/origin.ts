// What a task begins with, beside its base: an earlier conversation, and the user's uncommitted edits.
import { DIRECT } from "../contract/agents.ts";
import { VibeError } from "../contract/errors.ts";
import type { Overrides } from "../contract/operations.ts";
import { isQuestion, type Run } from "../contract/run.ts";
import { LOCAL } from "../contract/runners.ts";
import type { Settings } from "../contract/settings.ts";
import type { Git } from "../git/git.ts";
import { currentBranch } from "../git/repository.ts";
import { branchesOf } from "./base-branch.ts";

/** A task that carries a run on has that run's agent and base, unless it names others. */
export function withSource(overrides: Overrides, source: Run | undefined): Overrides {
  if (!source) return overrides;
  if (overrides.session)
    throw new VibeError("invalid_input", "A task carries on a run or a session, and not both. Name one.");
  if (source.status === "draft")
    throw new VibeError("wrong_state", `Run ${source.id} is a draft, and has no conversation yet. Start it instead.`);
  const { agent, profile = DIRECT, model, effort, options, base, folder, runner } = source.settings;
  const isSameAgent = (overrides.agent ?? agent) === agent && (overrides.profile ?? profile) === profile;
  const inherited = {
    folder,
    // Work that was kept off this machine doesn't come onto it unasked.
    ...(runner && runner !== LOCAL && { runner }),
    ...(!isQuestion(source) && { base }),
    ...(isSameAgent && { agent, profile, model, effort, options }),
  };
  const given = Object.entries(overrides).filter(([, value]) => value !== undefined);
  return { ...inherited, ...Object.fromEntries(given), from: source.id };
}

/** A question reads the checkout as it is, unless it names another branch or a run. Nothing is set up, checked or asked. */
export async function settingsOfQuestion(
  git: Git,
  { base: named, pr, stacked_on }: Overrides,
): Promise<Partial<Settings>> {
  const current = await currentBranch(git);
  // With a detached HEAD, the base is only a name.
  const base = named ?? current ?? (await branchesOf(git))[0];
  return {
    base,
    with_changes: !pr && !stacked_on && (named === undefined || named === current),
    land: undefined,
    setup: [],
    checks: [],
    copy: [],
    teardown: undefined,
    gates: [],
  };
}

/** Edits belong to the branch that they were made on. */
export async function requireOnBase(git: Git, { base }: Pick<Settings, "base">): Promise<void> {
  const current = await currentBranch(git);
  if (current === base) return;
  const where = current === null ? "a detached HEAD" : current;
  throw new VibeError(
    "wrong_state",
    `Your edits are on ${where}, and the run's base is ${base}. Switch to ${base}, or make your branch the base.`,
  );
}
