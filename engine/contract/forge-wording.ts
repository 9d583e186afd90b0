// The words for a pull request that a run follows, the same in every interface. They can hold a stranger's text.
import type { ForgeComment, Following } from "./forge-operations.ts";
import type { Job, MergeMethod, PullRequestStatus, Trouble } from "./forge.ts";
import { draftsOf } from "./parts/discussion.ts";
import { currentStatus, remoteBranchOf } from "./parts/published.ts";
import type { Run } from "./run.ts";
import { count, formatDuration, listNames, nameIn } from "./wording.ts";

export interface Fact {
  subject: "CI" | "Reviews" | "Merge";
  tone: "good" | "bad" | "pending" | "none";
  text: string;
}

const TROUBLE_NAMES: Record<Trouble["kind"], string> = {
  offline: "Can't reach the forge",
  signed_out: "Signed out of the forge",
  limited: "Rate limited by the forge",
  refused: "The forge refuses",
};

export const MERGE_METHOD_NAMES: Record<MergeMethod, string> = {
  squash: "Squash and merge",
  merge: "Create a merge commit",
  rebase: "Rebase and merge",
};

/** `#12`. */
export function pullRequestName({ pull_request }: Run): string {
  return pull_request?.number ? `#${pull_request.number}` : "the pull request";
}

/** Where a push goes: `#12`, or a branch that has no pull request. */
export function pushTarget(run: Run): string {
  const branch = remoteBranchOf(run);
  return branch && !run.pull_request ? `${branch.remote}/${branch.name}` : pullRequestName(run);
}

export function describeTrouble({ kind }: Trouble): string {
  return nameIn(TROUBLE_NAMES, kind);
}

/** What a run that waits on its pull request waits for. */
export function describeWaiting(run: Run): string {
  const status = currentStatus(run);
  const drafts = draftsOf(run).length;
  if (run.pull_request?.trouble) return describeTrouble(run.pull_request.trouble);
  if (drafts > 0) return drafts === 1 ? "A reply to post" : `${drafts} replies to post`;
  const name = pullRequestName(run);
  if (status?.jobs.some(({ state }) => state === "pending")) return `CI is running on ${name}`;
  if (status?.draft) return `Draft ${name} is open`;
  if (status?.reviews.some(({ verdict }) => verdict === "changes_requested")) return `${name} awaits another review`;
  if (status?.mergeable !== "yes") return `Waiting on ${name}`;
  return status.reviews.length > 0 ? `${name} is approved` : `${name} awaits review`;
}

/** Empty until the forge has been asked, and once the pull request has ended. */
export function factsOf(run: Run): Fact[] {
  const status = currentStatus(run);
  return status?.state === "open" ? [ciFact(status.jobs), reviewFact(status), mergeFact(status)] : [];
}

export function ciFact(jobs: Job[]): Fact {
  const named = (wanted: Job["state"]): string[] => jobs.flatMap(({ name, state }) => (state === wanted ? name : []));
  const [failed, pending] = [named("failed"), named("pending")];
  if (failed.length > 0) return { subject: "CI", tone: "bad", text: `${listNames(failed, 3)} failed` };
  if (pending.length > 0)
    return { subject: "CI", tone: "pending", text: `${pending.length} of ${count(jobs.length, "job")} running` };
  return jobs.length > 0
    ? { subject: "CI", tone: "good", text: `${count(jobs.length, "job")} passed` }
    : { subject: "CI", tone: "none", text: "Nothing reported" };
}

function reviewFact({ reviews }: PullRequestStatus): Fact {
  const by = (wanted: string): string =>
    listNames(
      reviews.flatMap(({ author, verdict }) => (verdict === wanted ? author : [])),
      3,
    );
  if (reviews.some(({ verdict }) => verdict === "changes_requested"))
    return { subject: "Reviews", tone: "bad", text: `Changes requested by ${by("changes_requested")}` };
  return reviews.length > 0
    ? { subject: "Reviews", tone: "good", text: `Approved by ${by("approved")}` }
    : { subject: "Reviews", tone: "none", text: "No verdict yet" };
}

function mergeFact({ mergeable, draft, base }: PullRequestStatus): Fact {
  if (mergeable === "conflict") return { subject: "Merge", tone: "bad", text: `Conflicts with ${base}` };
  if (draft) return { subject: "Merge", tone: "none", text: "It is a draft" };
  if (mergeable === "blocked") return { subject: "Merge", tone: "none", text: "Held by the repository's rules" };
  return mergeable === "yes"
    ? { subject: "Merge", tone: "good", text: `No conflict with ${base}` }
    : { subject: "Merge", tone: "none", text: "Not known yet" };
}

/** When the forge was last asked, and whether it will be again. */
export function describeAsking({ asked_at, next_ask_at, is_watched }: Following, now: number): string {
  const span = (ms: number): string => formatDuration(Math.max(1, Math.round(ms / 1000)) * 1000).replace(".0", "");
  const last = asked_at ? `Asked ${span(now - Date.parse(asked_at))} ago` : "Not asked yet";
  if (!next_ask_at) return last;
  return is_watched ? `${last}, next in ${span(Date.parse(next_ask_at) - now)}` : `${last}. No Vibe is watching it now`;
}

/** What has become of a comment. */
export function describeFate({ fate, may_write }: Pick<ForgeComment, "fate" | "may_write">): string {
  if (fate === "held") return may_write ? "Not sent to the agent" : "Held: not known to have write access";
  return nameIn({ due: "Goes to the agent next", sent: "Sent to the agent", own_reply: "Your reply" }, fate);
}

/** For a run whose branch is on a remote where Vibe knows no forge. */
export function howToOpen(run: Run): string | undefined {
  const branch = remoteBranchOf(run);
  if (!branch || run.pull_request) return undefined;
  const where = branch.link ? `Open the request at ${branch.link}` : `Open a request from it into ${run.base} there.`;
  return `${branch.name} is on ${branch.remote}, where Vibe knows no forge. ${where}`;
}

export const NO_REMOTE = `This repository has no remote to push to. Add one with "git remote add origin URL".`;
