import { findAgent } from "../agents/registry.ts";
import { LoginLimit } from "../agents/usage-limits.ts";
import type { NewEvent } from "../contract/events.ts";
import { order } from "../contract/parts/order.ts";
import { isReviewersTurn } from "../contract/parts/session.ts";
import { Pause, Wait } from "../contract/pause.ts";
import type { Run } from "../contract/run.ts";
import { leavePhase, pauseFor } from "../contract/transitions.ts";
import { formatMoment } from "../contract/wording.ts";
import { namedChoice, type AgentChoice } from "../session/agent-choice.ts";
import type { AtLimit } from "../session/refusals.ts";
import type { Project } from "../tasks/project.ts";
import { requireRunnable } from "../tasks/settings.ts";
import { limitEndsAt, RETRY_MINUTES } from "./limit-time.ts";

/** What follows a usage limit: the next fallback takes over, or the run waits, or it pauses for a person. */
export async function afterLimit(project: Project, run: Run, limit: AtLimit): Promise<NewEvent[]> {
  const { dataDir } = project;
  const { choice, answer } = limit;
  const now = Date.now();
  const login = new LoginLimit(dataDir, choice);
  const { refusals } = order.stateOf(run);
  const minutes = RETRY_MINUTES[refusals];
  const told =
    answer === undefined ? login.until : await limitEndsAt(answer, isReviewersTurn(run) ? null : run.usage_limit, now);
  const until = told ?? now + (minutes ?? 0) * 60_000;
  if (answer !== undefined) login.note(until);

  const agent_name = findAgent(dataDir, choice.agent).name;
  const reached: NewEvent = { type: "limit_reached", agent_name, tried: answer !== undefined };
  const fallbacks = isReviewersTurn(run) || minutes === undefined ? [] : await fallbacksOf(project, run);
  const next = fallbacks.find((each) => !each.until)?.choice;
  if (next) {
    const reason = `${agent_name} reached its usage limit.`;
    return [
      reached,
      ...leavePhase(run, false),
      { type: "run_queued", ...next, agent_name: findAgent(dataDir, next.agent).name, reason },
    ];
  }
  if (run.settings.at_limit !== "wait") return [reached, ...pauseFor(run, limit)];
  const soonest = Math.min(until, ...fallbacks.map((each) => each.until ?? Infinity));
  const plan =
    soonest < until
      ? `So is each fallback. The run resumes ${formatMoment(soonest)}, when the first is free again.`
      : told
        ? `The run resumes ${formatMoment(until)}.`
        : `It named no time, so the run tries again ${formatMoment(until)}, as try ${refusals + 1} of ${RETRY_MINUTES.length}.`;
  const cause =
    minutes === undefined
      ? new Pause(
          "rate_limit",
          `${agent_name} is still at its usage limit after ${RETRY_MINUTES.length} more tries. Resume when it has passed. ${answer ?? ""}`.trim(),
        )
      : new Wait("rate_limit", `${agent_name} is at its usage limit. ${plan} ${answer ?? ""}`.trim(), soonest);
  return [reached, ...pauseFor(run, cause)];
}

/** Those in the list that can run, each with the end of its own limit if it is at one. */
async function fallbacksOf(project: Project, { settings }: Run): Promise<{ choice: AgentChoice; until?: number }[]> {
  const found = [];
  for (const name of settings.fallback ?? []) {
    try {
      const choice = namedChoice(project.dataDir, settings, name);
      if (choice.agent === settings.agent && choice.profile === settings.profile) continue;
      await requireRunnable(project, { ...settings, ...choice });
      found.push({ choice, until: new LoginLimit(project.dataDir, choice).until });
    } catch {
      // It has been removed since the run was made, or isn't installed.
    }
  }
  return found;
}
