// The fields of GitHub's replies that mean something here. `DescribedRoute` adds the other required ones.
import { fullNameOf, headOf } from "./github-state.ts";
import type { Check, Issue, LineComment, Pull, Repository, Review, Written } from "./github-state.ts";
import { mergesCleanly, PEOPLE } from "./test-forge.ts";

export function userView(login: string, type = "User"): object {
  return { login, id: (PEOPLE as readonly string[]).indexOf(login) + 1, type };
}

export class Views {
  readonly #repository: Repository;
  readonly #page: string;

  constructor(host: string, repository: Repository) {
    this.#repository = repository;
    this.#page = `https://${host}/${fullNameOf(repository)}`;
  }

  repository(): object {
    const push = this.#repository.writers.includes("dev");
    return {
      ...briefly(this.#repository),
      permissions: { admin: this.#repository.owner === "dev", push, pull: true },
      ...(push && { allow_squash_merge: true, allow_merge_commit: true, allow_rebase_merge: true }),
    };
  }

  issue(issue: Issue | Pull): object {
    return { ...this.#topic(issue), ...("branch" in issue && { pull_request: { html_url: this.#pageOf(issue) } }) };
  }

  listedPull(pull: Pull): object {
    const repository = this.#repository;
    const side = (of: Repository, ref: string, sha: string): object => ({
      label: `${of.owner}:${ref}`,
      ref,
      sha,
      repo: briefly(of),
    });
    return {
      ...this.#topic(pull),
      draft: pull.draft,
      head: side(pull.from, pull.branch, headOf(repository, pull)),
      base: side(repository, pull.base, repository.bare.git("rev-parse", `refs/heads/${pull.base}`)),
      // Until the merge, GitHub gives a trial merge here.
      merge_commit_sha: pull.mergedCommit ?? "f".repeat(40),
      merged_at: pull.mergedCommit ? pull.updatedAt : null,
    };
  }

  pull(pull: Pull): object {
    const head = `refs/pull/${pull.number}/head`;
    const mergeable = pull.isOpen ? mergesCleanly(this.#repository.bare, pull.base, head) : null;
    const ifClean = pull.draft ? "draft" : "clean";
    const ifOpen = mergeable ? ifClean : "dirty";
    return {
      ...this.listedPull(pull),
      merged: pull.mergedCommit !== undefined,
      mergeable,
      mergeable_state: pull.isOpen ? ifOpen : "unknown",
      maintainer_can_modify: pull.from !== this.#repository && pull.letsMaintainersPush,
    };
  }

  comment(on: Issue, comment: Written): object {
    return { ...this.#written(on, comment, "issuecomment-"), created_at: comment.at, updated_at: comment.at };
  }

  review(on: Pull, review: Review): object {
    const { state, commit, at } = review;
    const submitted = state !== "PENDING" && { submitted_at: at };
    return { ...this.#written(on, review, "pullrequestreview-"), state, commit_id: commit, ...submitted };
  }

  lineComment(on: Pull, comment: LineComment): object {
    const { review, path, line, side, commit, inReplyTo, at } = comment;
    return {
      ...this.#written(on, comment, "discussion_r"),
      created_at: at,
      updated_at: at,
      pull_request_review_id: review.id,
      in_reply_to_id: inReplyTo,
      path,
      side,
      subject_type: "line",
      original_line: line,
      original_commit_id: commit,
    };
  }

  checkRun({ id, commit, name, state, kind, text }: Check): object {
    return {
      id,
      name,
      head_sha: commit,
      status: state === "pending" ? "in_progress" : "completed",
      conclusion: state === "pending" ? null : state,
      html_url: `${this.#page}/runs/${id}`,
      app: { slug: kind === "actions" ? "github-actions" : "other-ci" },
      output: { summary: kind === "actions" ? null : text },
    };
  }

  status({ id, name, state, text, url }: Check): object {
    return { id, context: name, state, description: text, target_url: url ?? null };
  }

  #pageOf(issue: Issue): string {
    return `${this.#page}/${"branch" in issue ? "pull" : "issues"}/${issue.number}`;
  }

  #topic(issue: Issue): object {
    const { id, number, title, body, author, isOpen, at, updatedAt } = issue;
    return {
      id,
      number,
      title,
      body: body || null,
      user: userView(author),
      state: isOpen ? "open" : "closed",
      html_url: this.#pageOf(issue),
      created_at: at,
      updated_at: updatedAt,
    };
  }

  #written(on: Issue, { id, author, body }: Written, anchor: string): object {
    // An association says nothing of permission, so everyone has one that looks as if it did.
    const who = { user: userView(author), author_association: "COLLABORATOR" };
    return { id, body, ...who, html_url: `${this.#pageOf(on)}#${anchor}${id}` };
  }
}

function briefly(repository: Repository): object {
  const { id, owner, name, isOrganisations } = repository;
  const account = userView(owner, isOrganisations ? "Organization" : "User");
  return { id, name, full_name: fullNameOf(repository), owner: account, default_branch: "main" };
}
