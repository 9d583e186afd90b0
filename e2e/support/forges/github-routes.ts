// What the local GitHub does for each route. The signed-in user is always `dev`.
import type { MergeMethod } from "../../../engine/contract/forge.ts";
import { headOf, issueIn, pullIn, pullsOf, Refusal } from "./github-state.ts";
import type { Check, GitHubState, Pull, Repository } from "./github-state.ts";
import { userView, type Views } from "./github-views.ts";
import { PEOPLE } from "./test-forge.ts";

/** Where a job's log is really kept. It must never get the token. */
export const LOG_HOST = "logs.example.test";

export interface Call {
  state: GitHubState;
  repository: Repository;
  views: Views;
  /** Of the path and the query. */
  parameters: Record<string, string>;
  body: Partial<Record<"title" | "body" | "head" | "head_repo" | "base" | "sha", string>> & {
    draft?: boolean;
    maintainer_can_modify?: boolean;
    merge_method?: MergeMethod;
  };
  /** Cuts a list to the page that was asked for. */
  page: <Item>(items: Item[]) => Item[];
}

export interface Outcome {
  status?: number;
  value?: unknown;
  location?: string;
}

const pullOf = ({ repository, parameters }: Call): Pull => pullIn(repository, Number(parameters.pull_number));
const issueOf = ({ repository, parameters }: Call) => issueIn(repository, Number(parameters.issue_number));
const mayWrite = ({ repository }: Call): boolean => repository.writers.includes("dev");

function isWanted({ parameters: { state = "open" } }: Call, { isOpen }: { isOpen: boolean }): boolean {
  return state === "all" || isOpen === (state === "open");
}

function checksOf({ repository, parameters }: Call): Check[] {
  return repository.checks.filter(({ commit }) => commit === parameters.ref).toReversed();
}

/** Each is under `/repos/{owner}/{repo}`. */
export const ROUTES: Record<string, (call: Call) => Outcome> = {
  "GET ": ({ views }) => ({ value: views.repository() }),

  "GET /collaborators/{username}/permission": (call) => {
    const { owner, writers } = call.repository;
    const user = call.parameters.username!.toLowerCase();
    if (!mayWrite(call)) throw new Refusal(403, "Must have push access to view collaborator permission.");
    if (!PEOPLE.some((person) => person === user)) throw new Refusal(404, `${user} is not a user`);
    const ifNotOwner = writers.includes(user) ? "write" : "read";
    const permission = user === owner ? "admin" : ifNotOwner;
    return { value: { permission, role_name: permission, user: userView(user) } };
  },

  "GET /assignees": ({ repository, page }) => ({
    value: page(repository.isOrganisations ? [...PEOPLE] : repository.writers).map((person) => userView(person)),
  }),

  "GET /issues": (call) => {
    const issues = call.repository.issues.filter((issue) => isWanted(call, issue));
    if (call.parameters.sort === "updated")
      issues.sort((first, second) => first.updatedAt.localeCompare(second.updatedAt));
    if (call.parameters.direction !== "asc") issues.reverse();
    return { value: call.page(issues).map((issue) => call.views.issue(issue)) };
  },

  "GET /issues/{issue_number}": (call) => ({ value: call.views.issue(issueOf(call)) }),

  "GET /issues/{issue_number}/comments": (call) => {
    const issue = issueOf(call);
    return { value: call.page(issue.comments).map((comment) => call.views.comment(issue, comment)) };
  },

  "POST /issues/{issue_number}/comments": (call) => {
    const issue = issueOf(call);
    const comment = call.state.write("dev", call.body.body!, issue);
    issue.comments.push(comment);
    return { status: 201, value: call.views.comment(issue, comment) };
  },

  "GET /pulls": (call) => {
    const { head } = call.parameters;
    // GitHub ignores a head that names no owner.
    const pulls = pullsOf(call.repository).filter(
      (pull) => isWanted(call, pull) && (!head?.includes(":") || head === `${pull.from.owner}:${pull.branch}`),
    );
    return { value: call.page(pulls.toReversed()).map((pull) => call.views.listedPull(pull)) };
  },

  "POST /pulls": ({ state, repository, views, body: request }) => {
    const { title = "", body = "", base = "", draft = false, maintainer_can_modify = true, head_repo } = request;
    const [branch = "", owner = repository.owner] = request.head!.split(":").toReversed();
    const implied = owner === repository.owner ? repository : state.repositories.find((one) => one.owner === owner);
    const from = head_repo ? state.find(head_repo) : implied;
    if (!from) throw new Refusal(422, "Validation Failed", [{ field: "head", code: "invalid" }]);
    const pull = { author: "dev", title, body, from, branch, base, draft, letsMaintainersPush: maintainer_can_modify };
    return { status: 201, value: views.pull(state.openPull(repository, pull)) };
  },

  "GET /pulls/{pull_number}": (call) => ({ value: call.views.pull(pullOf(call)) }),

  "PATCH /pulls/{pull_number}": (call) => {
    const pull = pullOf(call);
    if (pull.author !== "dev" && !mayWrite(call)) throw new Refusal(403, "Must have admin rights to Repository.");
    const { title = pull.title, body = pull.body, base = pull.base } = call.body;
    call.state.checkBase(call.repository, base);
    call.state.write("dev", "", Object.assign(pull, { title, body, base }));
    return { value: call.views.pull(pull) };
  },

  "PUT /pulls/{pull_number}/merge": (call) => {
    if (!mayWrite(call)) throw new Refusal(404, "Not Found");
    const sha = call.state.merge(call.repository, pullOf(call), call.body.merge_method ?? "merge", call.body.sha);
    return { value: { sha, merged: true, message: "Pull Request successfully merged" } };
  },

  "GET /pulls/{pull_number}/reviews": (call) => {
    const pull = pullOf(call);
    const shown = pull.reviews.filter(({ state, author }) => state !== "PENDING" || author === "dev");
    return { value: call.page(shown).map((review) => call.views.review(pull, review)) };
  },

  "GET /pulls/{pull_number}/comments": (call) => {
    const pull = pullOf(call);
    const shown = pull.lineComments.filter(({ review, author }) => review.state !== "PENDING" || author === "dev");
    return { value: call.page(shown).map((comment) => call.views.lineComment(pull, comment)) };
  },

  "POST /pulls/{pull_number}/comments/{comment_id}/replies": (call) => {
    const pull = pullOf(call);
    const first = pull.lineComments.find(
      ({ id, inReplyTo }) => id === Number(call.parameters.comment_id) && !inReplyTo,
    );
    if (!first) throw new Refusal(404, "Not Found");
    const review = {
      ...call.state.write("dev", ""),
      state: "COMMENTED" as const,
      commit: headOf(call.repository, pull),
    };
    const reply = { ...first, ...call.state.write("dev", call.body.body!, pull), review, inReplyTo: first.id };
    pull.reviews.push(review);
    pull.lineComments.push(reply);
    return { status: 201, value: call.views.lineComment(pull, reply) };
  },

  "GET /commits/{ref}/check-runs": (call) => {
    // Each is in a suite of its own, so even the latest of each suite can share a name.
    const runs = checksOf(call).filter(({ kind }) => kind !== "status");
    return { value: { total_count: runs.length, check_runs: call.page(runs).map((run) => call.views.checkRun(run)) } };
  },

  "GET /commits/{ref}/status": (call) => {
    const all = checksOf(call).filter(({ kind }) => kind === "status");
    const latest = all.filter((status) => all.find(({ name }) => name === status.name) === status);
    const statuses = call.page(latest).map((status) => call.views.status(status));
    const state = ["failure", "pending", "success"].find((word) => latest.some((status) => status.state === word));
    return { value: { state: state ?? "pending", sha: call.parameters.ref, total_count: latest.length, statuses } };
  },

  "GET /actions/jobs/{job_id}/logs": ({ repository, parameters }) => {
    const job = repository.checks.find(({ id, kind }) => id === Number(parameters.job_id) && kind === "actions");
    if (!job || job.state === "pending") throw new Refusal(404, "Not Found");
    return { status: 302, location: `https://${LOG_HOST}/${job.id}` };
  },
};
