import { z } from "zod";
import { MergeMethod, type ForgeSite, type Job, type Topic } from "../../contract/forge.ts";
import type { Comment, Discussion, Forge, Head, Line, NewPullRequest, PullRequest, Repository } from "../forge.ts";
import { RestForge } from "../rest-forge.ts";
import { Account, inOrder, isFrom, isSameName, IssueAnswer, ownerOf, repositoryPath, topicOf } from "../shapes.ts";
import { unlessRefused } from "../troubles.ts";
import { Gh } from "./gh.ts";
import { readJobs, readLog } from "./jobs.ts";
import { headOf, ListedPull, PullAnswer, pullRequestOf } from "./pull-request.ts";
import { readReviews } from "./reviews.ts";

const RepositoryAnswer = z.object({
  full_name: z.string(),
  default_branch: z.string(),
  owner: z.object({ type: z.string() }),
  permissions: z.object({ push: z.boolean() }).nullish(),
  // Told only to those who may write.
  allow_squash_merge: z.boolean().nullish(),
  allow_merge_commit: z.boolean().nullish(),
  allow_rebase_merge: z.boolean().nullish(),
});

const Permission = z.object({ permission: z.string() });

export class GitHub extends RestForge implements Forge {
  constructor(site: ForgeSite, line: Line) {
    super(site, line, new Gh(site, line));
  }

  async repository(repository: string): Promise<Repository> {
    const answer = await this.rest.get(repositoryPath(repository), RepositoryAnswer);
    const { allow_squash_merge: squash, allow_merge_commit: merge, allow_rebase_merge: rebase } = answer;
    return {
      name: answer.full_name,
      defaultBranch: answer.default_branch,
      mergeMethods: MergeMethod.options.filter((method) => ({ squash, merge, rebase })[method] !== false),
      mayPush: answer.permissions?.push ?? false,
    };
  }

  protected async isWriter(repository: string, user: string): Promise<boolean> {
    if (isSameName(user, ownerOf(repository))) return true;
    const path = repositoryPath(repository, "collaborators", user, "permission");
    const told = await unlessRefused(this.rest.get(path, Permission));
    if (told) return told.permission === "admin" || told.permission === "write";
    // Only writers are told. A person's repository has no collaborator who can't write, and only those can be assigned.
    // In an organisation's, readers can be too.
    const { owner } = await this.rest.get(repositoryPath(repository), RepositoryAnswer);
    if (owner.type !== "User") return false;
    const assignees = await unlessRefused(this.rest.list(repositoryPath(repository, "assignees"), Account));
    return assignees?.some(({ login }) => isSameName(login, user)) ?? false;
  }

  async topics(repository: string, most: number): Promise<Topic[]> {
    const query = { state: "open", sort: "updated", direction: "desc" };
    return (await this.rest.list(repositoryPath(repository, "issues"), IssueAnswer, { query, most })).map(topicOf);
  }

  async pullRequest(repository: string, number: number): Promise<PullRequest> {
    return pullRequestOf(await this.rest.get(repositoryPath(repository, "pulls", number), PullAnswer));
  }

  async find(repository: string, wanted: Head, commit: string): Promise<PullRequest | undefined> {
    const head = await this.asNamedNow(wanted);
    const query = { state: "all", head: labelOf(head) };
    // One owner can have several repositories with that branch.
    const listed = (await this.rest.list(repositoryPath(repository, "pulls"), ListedPull, { query })).filter((pull) =>
      isFrom({ head: headOf(pull) }, head),
    );
    const found = listed.find(({ state }) => state === "open") ?? listed.find((pull) => pull.head.sha === commit);
    return found && this.pullRequest(repository, found.number);
  }

  async open(repository: string, { head: wanted, ...request }: NewPullRequest): Promise<PullRequest> {
    const head = await this.asNamedNow(wanted);
    const isSibling =
      isSameName(ownerOf(head.repository), ownerOf(repository)) && !isSameName(wanted.repository, repository);
    const body = { ...request, head: labelOf(head), ...(isSibling && { head_repo: head.repository }) };
    return pullRequestOf(await this.rest.create(repositoryPath(repository, "pulls"), body, PullAnswer));
  }

  edit(repository: string, number: number, change: Parameters<Forge["edit"]>[2]): Promise<void> {
    return this.rest.send("PATCH", repositoryPath(repository, "pulls", number), change);
  }

  async discussion(repository: string, number: number): Promise<Discussion> {
    const conversation = await this.issueComments(repository, number);
    const { comments, reviews } = await readReviews(this.rest, repositoryPath(repository, "pulls", number));
    return { comments: inOrder([...conversation, ...comments]), reviews };
  }

  async jobs(repository: string, commit: string): Promise<Job[]> {
    return (await readJobs(this.rest, this.site.url, repository, commit)).map(({ job }) => job);
  }

  async log(repository: string, commit: string, name: string): Promise<string> {
    const result = (await readJobs(this.rest, this.site.url, repository, commit)).find(({ job }) => job.name === name);
    return result ? readLog(this.rest, repository, result) : "";
  }

  reply(repository: string, number: number, { thread }: Pick<Comment, "thread">, text: string): Promise<void> {
    if (thread === undefined) return this.comment(repository, number, text);
    const path = repositoryPath(repository, "pulls", number, "comments", thread, "replies");
    return this.rest.send("POST", path, { body: text });
  }

  merge(repository: string, number: number, { method, commit }: Parameters<Forge["merge"]>[2]): Promise<void> {
    const path = repositoryPath(repository, "pulls", number, "merge");
    return this.rest.send("PUT", path, { merge_method: method, sha: commit });
  }
}

function labelOf({ repository, branch }: Head): string {
  return `${ownerOf(repository)}:${branch}`;
}
