import { setTimeout as sleep } from "node:timers/promises";
import { z } from "zod";
import { MergeMethod, type ForgeSite, type Job, type Topic } from "../../contract/forge.ts";
import { unlessAborted } from "../../system/wakeup.ts";
import type { Comment, Discussion, Forge, Head, Line, NewPullRequest, PullRequest, Repository } from "../forge.ts";
import { RestForge } from "../rest-forge.ts";
import {
  authorOf,
  compare,
  inOrder,
  isFrom,
  isSameName,
  IssueAnswer,
  jobOf,
  ownerOf,
  repositoryPath,
  Sha,
  topicOf,
} from "../shapes.ts";
import { isRefusal, unlessRefused } from "../troubles.ts";
import { GiteaHttp, publicLog } from "./http.ts";
import { readLog, readStatuses, stateOf } from "./jobs.ts";
import { DRAFT_PREFIX, draftPrefixOf, PullAnswer, pullRequestOf } from "./pull-request.ts";
import { readReviews, Review } from "./reviews.ts";
import { isWriter } from "./writers.ts";

/** Gitea can neither sort issues by their last change nor filter pull requests by their head. */
const MOST_SEARCHED = { topics: 500, endedPullRequests: 100 };
const MERGE_PAUSES_MS = [250, 500, 1000, 2000, 2000, 2000];

const RepositoryAnswer = z.object({
  full_name: z.string(),
  default_branch: z.string(),
  permissions: z.object({ push: z.boolean() }).nullish(),
  default_merge_style: z.string().nullish(),
  allow_squash_merge: z.boolean().nullish(),
  allow_merge_commits: z.boolean().nullish(),
  allow_rebase: z.boolean().nullish(),
});

const References = z.array(z.object({ ref: z.string(), object: z.object({ sha: Sha }) }));

/** Forgejo too. */
export class Gitea extends RestForge implements Forge {
  readonly #signal: AbortSignal | undefined;

  constructor(site: ForgeSite, line: Line) {
    super(site, line, new GiteaHttp(site, line));
    this.#signal = line.signal;
  }

  async repository(repository: string): Promise<Repository> {
    const answer = await this.rest.get(repositoryPath(repository), RepositoryAnswer);
    const { allow_squash_merge: squash, allow_merge_commits: merge, allow_rebase: rebase } = answer;
    const isDefault = (method: MergeMethod): number => Number(method === answer.default_merge_style);
    return {
      name: answer.full_name,
      defaultBranch: answer.default_branch,
      mergeMethods: MergeMethod.options
        .filter((method) => ({ squash, merge, rebase })[method])
        .toSorted((first, second) => isDefault(second) - isDefault(first)),
      mayPush: answer.permissions?.push ?? false,
    };
  }

  protected async isWriter(repository: string, user: string): Promise<boolean> {
    return isWriter(this.rest, repository, user, await this.user());
  }

  async topics(repository: string, most: number): Promise<Topic[]> {
    const options = { query: { state: "open" }, most: Math.max(most, MOST_SEARCHED.topics) };
    return (await this.rest.list(repositoryPath(repository, "issues"), IssueAnswer, options))
      .map(topicOf)
      .toSorted((first, second) => compare(second.updated_at, first.updated_at))
      .slice(0, most);
  }

  async pullRequest(repository: string, number: number): Promise<PullRequest> {
    const answer = await this.rest.get(repositoryPath(repository, "pulls", number), PullAnswer);
    return this.#withLastCommit(repository, pullRequestOf(answer));
  }

  async find(repository: string, wanted: Head, commit: string): Promise<PullRequest | undefined> {
    const head = await this.asNamedNow(wanted);
    const fromHead = async (state: string, most?: number): Promise<PullRequest[]> => {
      const query = { state, sort: state === "open" ? "oldest" : "recentupdate" };
      const answers = await this.rest.list(repositoryPath(repository, "pulls"), PullAnswer, { query, most });
      return answers.map(pullRequestOf).filter((pull) => isFrom(pull, head));
    };
    const open = (await fromHead("open")).at(-1);
    if (open) return this.pullRequest(repository, open.number);
    for (const { number } of await fromHead("closed", MOST_SEARCHED.endedPullRequests)) {
      const ended = await this.pullRequest(repository, number);
      if (ended.commit === commit) return ended;
    }
    return undefined;
  }

  async open(repository: string, { head: wanted, base, title, body, draft }: NewPullRequest): Promise<PullRequest> {
    const isOwn = isSameName(wanted.repository, repository);
    const head = isOwn ? wanted.branch : `${ownerOf((await this.asNamedNow(wanted)).repository)}:${wanted.branch}`;
    const request = { head, base, body, title: draft && !draftPrefixOf(title) ? DRAFT_PREFIX + title : title };
    return pullRequestOf(await this.rest.create(repositoryPath(repository, "pulls"), request, PullAnswer));
  }

  async edit(repository: string, number: number, change: Parameters<Forge["edit"]>[2]): Promise<void> {
    const path = repositoryPath(repository, "pulls", number);
    let { title } = change;
    // A new title must not make a draft ready.
    if (title && !draftPrefixOf(title)) title = draftPrefixOf((await this.rest.get(path, PullAnswer)).title) + title;
    await this.rest.send("PATCH", path, { ...change, title });
  }

  async discussion(repository: string, number: number): Promise<Discussion> {
    const conversation = await this.issueComments(repository, number);
    const { comments, reviews } = await readReviews(this.rest, repositoryPath(repository, "pulls", number));
    return { comments: inOrder([...conversation, ...comments]), reviews };
  }

  async jobs(repository: string, commit: string): Promise<Job[]> {
    const statuses = await readStatuses(this.rest, repository, commit);
    return statuses.map((status) => jobOf(status.context, stateOf(status), status.target_url, this.site.url));
  }

  async log(repository: string, commit: string, job: string): Promise<string> {
    const status = (await readStatuses(this.rest, repository, commit)).find(({ context }) => context === job);
    return status
      ? readLog(this.rest, repository, commit, status, (path) => publicLog(this.site, path, this.#signal))
      : "";
  }

  /** Gitea has no route for a reply, but it shows the comments on one line as a thread. */
  async reply(repository: string, number: number, to: Pick<Comment, "place" | "thread">, text: string): Promise<void> {
    const path = repositoryPath(repository, "pulls", number, "reviews");
    const { place, thread } = to;
    if (thread === undefined || place?.line === undefined || (await this.#isReviewing(path))) {
      return this.comment(repository, number, text);
    }
    const comment = { path: place.path, body: text, [`${place.side}_position`]: place.line };
    return this.rest.send("POST", path, { event: "COMMENT", commit_id: place.commit, comments: [comment] });
  }

  async merge(repository: string, number: number, { method, commit }: Parameters<Forge["merge"]>[2]): Promise<void> {
    const path = repositoryPath(repository, "pulls", number, "merge");
    const ask = (): Promise<void> => this.rest.send("POST", path, { Do: method, head_commit_id: commit });
    for (const pause of MERGE_PAUSES_MS) {
      try {
        return await ask();
      } catch (error) {
        if (!isRefusal(error, 405) || !/try again later/i.test(error.message)) throw error;
      }
      await unlessAborted(sleep(pause), this.#signal);
    }
    return ask();
  }

  /** A new review would submit one that the user is still writing. */
  async #isReviewing(reviewsPath: string): Promise<boolean> {
    const user = await this.user();
    const reviews = await this.rest.list(reviewsPath, Review);
    return reviews.some((review) => review.state === "PENDING" && authorOf(review) === user);
  }

  /** Gitea gives the branch's tip as the commit, even where that has moved since the pull request ended. */
  async #withLastCommit(repository: string, pull: PullRequest): Promise<PullRequest> {
    if (pull.state === "open" && pull.commit !== "") return pull;
    const path = repositoryPath(repository, "git", "refs", "pull", pull.number, "head");
    const [reference] = (await unlessRefused(this.rest.get(path, References))) ?? [];
    return { ...pull, commit: reference?.object.sha ?? pull.commit };
  }
}
