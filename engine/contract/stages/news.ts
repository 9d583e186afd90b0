import { z } from "zod";
import type { Job } from "../forge.ts";
import { LIMITS } from "../limits.ts";
import { conflicts } from "../parts/conflicts.ts";
import { commentsThatAre } from "../parts/discussion.ts";
import { currentStatus, failingJobs, isAllPushed, isClosed, published, remoteBranchOf } from "../parts/published.ts";
import type { Run } from "../run.ts";
import { Commit } from "../values.ts";
import { checks } from "./checks.ts";
import { defineStage } from "./stage.ts";

const State = z.object({
  /** The failing jobs that the agent has had, of the branch's commit that last had any. */
  handed: z.object({ commit: Commit, jobs: z.array(z.string()) }).nullable(),
  /** How many commits it has been asked to fix since CI was green, or a person steered. */
  attempts: z.int(),
});
type State = z.infer<typeof State>;

/** Brings the run what has happened on its pull request: others' commits, comments, red CI, and a base that conflicts. */
export const news = defineStage({
  name: "news",
  state: { schema: State, initial: { handed: null, attempts: 0 } },
  on: {
    message_queued({ kind, jobs = [] }, { run, state: { handed, attempts } }) {
      if (kind === "follow_up" || kind === "rejection") return { state: { attempts: 0 } };
      const commit = remoteBranchOf(run)?.tip;
      if (kind !== "ci_failure" || !commit) return {};
      return handed?.commit === commit
        ? { state: { handed: { commit, jobs: [...handed.jobs, ...jobs] } } }
        : { state: { handed: { commit, jobs }, attempts: attempts + 1 } };
    },
    // A quick job can pass before the one that failed is reported at all.
    pull_request_seen({ status: { jobs } }, { state: { handed } }) {
      const isBack = handed?.jobs.some((failed) => jobs.some(({ name }) => name === failed));
      return isBack && jobs.every(({ state }) => state === "passed") ? { state: { attempts: 0 } } : {};
    },
    // Resuming gives the agent fresh attempts. Asking for the checks again asks for no turn.
    run_queued: ({ reason }, { run }) =>
      run.reason_code === "ci_failed" && reason === undefined && checks.stateOf(run).occasion === null
        ? { state: { handed: null, attempts: 0 } }
        : {},
  },
  next(run) {
    const { incoming } = published.stateOf(run);
    if (incoming) return canMerge(run) ? "take_in" : undefined;
    // A run that isn't followed hears the news only with a turn that it has anyway.
    if (isClosed(run) || !(run.pull_request?.following || run.queue.length > 0)) return undefined;
    if (commentsThatAre(run, "due").length > 0) return "hand_over_comments";
    if (jobsToFix(run).length > 0 && !run.pull_request?.trouble) return "hand_over_ci";
    const base = currentStatus(run)?.conflicts_with;
    const isAtRest = isAllPushed(run) && run.queue.length === 0 && canMerge(run);
    return base && base !== run.base_commit && isAtRest ? "merge_base" : undefined;
  },
});

/** The failing jobs that the agent hasn't had, unless it is out of attempts. */
export function jobsToFix(run: Run): Job[] {
  const { handed, attempts } = news.stateOf(run);
  if (handed && handed.commit === remoteBranchOf(run)?.tip)
    return failingJobs(run).filter(({ name }) => !handed.jobs.includes(name));
  return attempts < LIMITS.fixAttempts ? failingJobs(run) : [];
}

/** Nothing is merged into work that the agent is in the middle of, or on top of another conflict. */
export function canMerge(run: Run): boolean {
  const isBusy = run.queue.some(({ kind, sent }) => sent || kind === "conflict" || kind === "check_failure");
  return !isBusy && conflicts.stateOf(run).past.every(({ commit }) => commit === null);
}
