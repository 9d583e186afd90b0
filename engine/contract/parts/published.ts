// The run's branch on a remote, and its pull request.
import { z } from "zod";
import type { EventOf } from "../events.ts";
import type { Job, PullRequestStatus } from "../forge.ts";
import type { PullRequest, Run } from "../run.ts";
import { Commit } from "../values.ts";
import { definePart, type Before } from "./part.ts";

export const RemoteBranch = z.object({
  remote: z.string(),
  name: z.string(),
  /** The remote that has the base. */
  into: z.string(),
  /** The repository that has the branch, if that is not the remote's. */
  fork: z.string().optional(),
  /** Where to open a request for it, if Vibe couldn't. */
  link: z.string().optional(),
  /** Its latest commit that the run has pushed or taken in. */
  tip: Commit,
});
export type RemoteBranch = z.infer<typeof RemoteBranch>;

const State = z.object({
  branch: RemoteBranch.nullable(),
  /** The run's head that has the files of the branch's tip, if one has. */
  head: Commit.nullable(),
  /** Where somebody else has moved the branch, until the run has taken that in. */
  incoming: Commit.nullable(),
  /** What has led to work since the last push: the kinds of messages, and `person` for anything else that one did. */
  causes: z.array(z.string()),
  /** From the moment that a run which isn't followed is delivered, until it is taken up again. */
  is_leaving: z.boolean(),
  /** The seq and the time of the latest event about the remote. What was seen there before it is out of date. */
  changed: z.object({ seq: z.int(), at: z.string() }).nullable(),
});
type State = z.infer<typeof State>;
type Change = { pull_request?: PullRequest | null; state?: Partial<State> };

export const published = definePart({
  name: "published",
  fields: ["pull_request"],
  state: {
    schema: State,
    initial: { branch: null, head: null, incoming: null, causes: [], is_leaving: false, changed: null },
  },
  on: {
    pull_request_opened: begun,
    pull_request_adopted: begun,
    branch_pushed: ({ remote, branch: name, commit: tip, link }, before) =>
      news(
        before,
        {},
        { branch: { remote, name, into: remote, link, tip }, head: before.run.head, causes: [], is_leaving: true },
      ),
    pull_request_requested: ({ follow }, before) =>
      news(before, follow === undefined ? {} : { following: follow, trouble: null }),
    push_started: (_event, before) => news(before, {}),
    branch_updated: ({ commit, head }, before) =>
      news(before, { commit }, { ...atTip(before, commit), head, causes: [] }),
    branch_moved: ({ commit }, before) =>
      news(before, {}, { incoming: commit === before.state.branch?.tip ? null : commit }),
    commits_taken_in: ({ commit, head = null }, before) => news(before, { commit }, { ...atTip(before, commit), head }),
    pull_request_seen: ({ status }, before) => news(before, { status }),
    comment_seen: (_event, before) => news(before, {}),
    forge_troubled: ({ trouble }, before) => news(before, { trouble }),
    pull_request_left: () => ({ state: { is_leaving: true } }),
    run_queued: (_event, { run }) => (run.status === "done" ? { state: { is_leaving: false } } : {}),
    message_queued: ({ kind }, before) => caused(before, kind),
    committed: ({ cause }, before) => (cause === "outside" || cause === "terminal" ? caused(before, "person") : {}),
    approval_requested: ({ kind }, before) => (kind === "merge" ? caused(before, "person") : {}),
    checks_waived: (_event, before) => caused(before, "person"),
    rewound: (_event, before) => caused(before, "person"),
  },
});

function begun(event: EventOf<"pull_request_opened" | "pull_request_adopted">, before: Before<State>): Change {
  const { url, remote, branch: name, commit, into = remote, follow: following = false } = event;
  const number = Number(/\/(\d{1,9})$/.exec(url)?.[1]) || null;
  const isAdopted = event.type === "pull_request_adopted";
  const branch = { remote, name, into, fork: isAdopted ? event.fork : before.state.branch?.fork, tip: commit };
  const head = isAdopted ? commit : before.run.head;
  return {
    ...news(before, {}, { branch, head, incoming: null, causes: [], is_leaving: !isAdopted && !following }),
    pull_request: { url, number, remote, branch: name, commit, following, status: null, trouble: null },
  };
}

function news({ run, at }: Before<State>, change: Partial<PullRequest>, state: Partial<State> = {}): Change {
  return {
    pull_request: run.pull_request && { ...run.pull_request, ...change },
    state: { ...state, changed: { seq: run.seq + 1, at } },
  };
}

function atTip({ state: { branch, incoming } }: Before<State>, tip: string): Partial<State> {
  return { branch: branch && { ...branch, tip }, incoming: incoming === tip ? null : incoming };
}

function caused({ state: { branch, causes } }: Before<State>, cause: string): Change {
  return branch ? { state: { causes: [...new Set([...causes, cause])] } } : {};
}

/** Null until the run has pushed its change, or begun from a pull request. */
export function remoteBranchOf(run: Run): RemoteBranch | null {
  return published.stateOf(run).branch;
}

/** Whether the remote's branch has all of the run's change. */
export function isAllPushed(run: Run): boolean {
  return run.head !== null && published.stateOf(run).head === run.head;
}

/** Whether the change has got where it was to go, so that the worktree is on its way out. */
export function isDelivered(run: Run): boolean {
  return run.merged_commit !== null || published.stateOf(run).is_leaving;
}

export function isClosed({ pull_request }: Run): boolean {
  return pull_request?.status?.state === "closed";
}

/** Whether the run stays open for its pull request. */
export function isFollowing({ pull_request, status, merged_commit }: Run): boolean {
  return pull_request?.following === true && status !== "done" && status !== "cancelled" && merged_commit === null;
}

/** What the forge last said, less what it said of a commit that the branch has since left. */
export function currentStatus(run: Run): PullRequestStatus | null {
  const status = run.pull_request?.status ?? null;
  const { branch, incoming } = published.stateOf(run);
  if (!status || status.commit === (incoming ?? branch?.tip)) return status;
  return { ...status, jobs: [], mergeable: "unknown", conflicts_with: undefined };
}

export function failingJobs(run: Run): Job[] {
  return currentStatus(run)?.jobs.filter(({ state }) => state === "failed") ?? [];
}

/** What a yes at the run's merge gate does. */
export function deliveryOf(run: Run): "merge" | "open" | "push" {
  if (remoteBranchOf(run)) return "push";
  return run.settings.land === "pull_request" ? "open" : "merge";
}

/** The ref of the branch that the change is to go into: the remote's, once the change is there. */
export function baseRefOf(run: Run): string {
  const branch = remoteBranchOf(run);
  return branch ? `refs/remotes/${branch.into}/${run.base}` : `refs/heads/${run.base}`;
}
