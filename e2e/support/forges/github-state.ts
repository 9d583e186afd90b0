// What the local GitHub holds. Its repositories are bare ones on the disk, so branches and merges are git's own.
import { mkdirSync, rmSync } from "node:fs";
import { join } from "node:path";
import type { MergeMethod } from "../../../engine/contract/forge.ts";
import { Folder } from "../folder.ts";
import { mergesCleanly, tipOf } from "./test-forge.ts";

/** `FORGE_PERSON` stands in for signing in. `pushers` has a person and a branch, or `*`, on each line. */
const PRE_RECEIVE = `#!/bin/sh
person=\${FORGE_PERSON:-dev}
while read -r old new ref; do
  grep -qxF -e "$person *" -e "$person $ref" pushers || { echo "Permission denied to $person." >&2; exit 1; }
done
`;

/** `pulls` has a line for each open pull request from this repository. */
const POST_RECEIVE = `#!/bin/sh
while read -r ref number base; do
  git --git-dir="$base" fetch --quiet --no-auto-gc "$PWD" "+$ref:refs/pull/$number/head" 2>/dev/null
done <pulls
exit 0
`;

export interface Written {
  id: number;
  author: string;
  body: string;
  at: string;
}

export interface Review extends Written {
  state: "APPROVED" | "CHANGES_REQUESTED" | "COMMENTED" | "PENDING";
  commit: string;
}

export interface LineComment extends Written {
  review: Review;
  path: string;
  line: number;
  side: "LEFT" | "RIGHT";
  commit: string;
  inReplyTo?: number;
}

export interface Issue extends Written {
  number: number;
  title: string;
  isOpen: boolean;
  updatedAt: string;
  comments: Written[];
}

export interface Pull extends Issue {
  from: Repository;
  branch: string;
  base: string;
  draft: boolean;
  letsMaintainersPush: boolean;
  mergedCommit?: string;
  reviews: Review[];
  lineComments: LineComment[];
}

export interface Check {
  id: number;
  commit: string;
  name: string;
  state: "pending" | "success" | "failure" | "cancelled";
  /** A job of Actions, another app's check run, or a commit status. */
  kind: "actions" | "app" | "status";
  text: string;
  url?: string;
}

export interface Repository {
  id: number;
  owner: string;
  name: string;
  formerNames: string[];
  isOrganisations: boolean;
  writers: string[];
  bare: Folder;
  issues: (Issue | Pull)[];
  checks: Check[];
}

export class Refusal extends Error {
  readonly status: number;
  readonly errors: object[] | undefined;

  constructor(status: number, message: string, errors?: object[]) {
    super(message);
    this.status = status;
    this.errors = errors;
  }
}

function invalid(error: object): Refusal {
  return new Refusal(422, "Validation Failed", [{ resource: "PullRequest", code: "custom", ...error }]);
}

export function fullNameOf({ owner, name }: Repository): string {
  return `${owner}/${name}`;
}

export function pullsOf({ issues }: Repository): Pull[] {
  return issues.filter((issue) => "branch" in issue);
}

export function headOf({ bare }: Repository, { number }: Pull): string {
  return bare.git("rev-parse", `refs/pull/${number}/head`);
}

export function issueIn({ issues }: Repository, number: number): Issue | Pull {
  const issue = issues[number - 1];
  if (!issue) throw new Refusal(404, "Not Found");
  return issue;
}

export function pullIn(repository: Repository, number: number): Pull {
  const issue = issueIn(repository, number);
  if (!("branch" in issue)) throw new Refusal(404, "Not Found");
  return issue;
}

export class GitHubState {
  readonly repositories: Repository[] = [];
  readonly #folder: string;
  readonly #env: Record<string, string>;
  #lastId = 1000;
  #lastSecond = 0;

  constructor(folder: string, env: Record<string, string>) {
    this.#folder = folder;
    this.#env = env;
  }

  nextId(): number {
    return (this.#lastId += 1);
  }

  /** Each thing that is written gets a second of its own, so that their order is known. */
  write(author: string, body: string, on?: Issue): Written {
    this.#lastSecond = Math.max(this.#lastSecond + 1, Math.floor(Date.now() / 1000));
    const at = new Date(this.#lastSecond * 1000).toISOString().replace(".000", "");
    if (on) on.updatedAt = at;
    return { id: this.nextId(), author, body, at };
  }

  /** By its name now or before. */
  find(fullName: string): Repository | undefined {
    const wanted = fullName.toLowerCase();
    return this.repositories.find((one) => [fullNameOf(one), ...one.formerNames].includes(wanted));
  }

  create(fullName: string, writers: string[], parent?: Repository): Repository {
    const [owner = "", name = ""] = fullName.split("/");
    const bare = this.#makeFolder(`${fullName}.git`);
    if (parent) bare.git("clone", "--bare", parent.bare.path, ".");
    else bare.git("init", "--bare", "--initial-branch=main");
    bare.git("config", "receive.hideRefs", "refs/pull");
    bare.git("config", "core.hooksPath", "hooks");
    bare.write({ "hooks/pre-receive": PRE_RECEIVE, "hooks/post-receive": POST_RECEIVE });
    const empty = { formerNames: [], isOrganisations: false, issues: [], checks: [] };
    const repository = { id: this.nextId(), owner, name, writers, bare, ...empty };
    this.repositories.push(repository);
    this.#tellHooks();
    return repository;
  }

  openIssue(repository: Repository, author: string, title: string, body: string): Issue {
    const written = this.write(author, body);
    const number = repository.issues.length + 1;
    const issue = { ...written, number, title, isOpen: true, updatedAt: written.at, comments: [] };
    repository.issues.push(issue);
    return issue;
  }

  openPull(
    repository: Repository,
    request: Pick<Pull, "author" | "title" | "body" | "from" | "branch" | "base" | "draft" | "letsMaintainersPush">,
  ): Pull {
    const { author, title, body, from, branch, base } = request;
    if (!tipOf(from.bare, `refs/heads/${branch}`)) throw invalid({ field: "head", code: "invalid" });
    this.checkBase(repository, base);
    if (
      pullsOf(repository).some((one) => one.isOpen && one.from === from && one.branch === branch && one.base === base)
    ) {
      throw invalid({ message: `A pull request already exists for ${from.owner}:${branch}.` });
    }
    const ref = `refs/pull/${repository.issues.length + 1}/head`;
    repository.bare.git("fetch", from.bare.path, `+refs/heads/${branch}:${ref}`);
    if (repository.bare.git("rev-list", `refs/heads/${base}..${ref}`) === "") {
      repository.bare.git("update-ref", "-d", ref);
      throw invalid({ message: `No commits between ${base} and ${branch}` });
    }
    const pull = Object.assign(this.openIssue(repository, author, title, body), request, {
      reviews: [],
      lineComments: [],
    });
    this.#tellHooks();
    return pull;
  }

  checkBase({ bare }: Repository, base: string): void {
    if (!tipOf(bare, `refs/heads/${base}`)) throw invalid({ field: "base", code: "invalid" });
  }

  setOpen(repository: Repository, issue: Issue | Pull, isOpen: boolean): void {
    if (isOpen && "branch" in issue) {
      if (issue.mergedCommit) throw invalid({ message: "A merged pull request cannot be reopened." });
      repository.bare.git("fetch", issue.from.bare.path, `+refs/heads/${issue.branch}:refs/pull/${issue.number}/head`);
    }
    issue.isOpen = isOpen;
    this.write("", "", issue);
    this.#tellHooks();
  }

  /** Ends the pull requests whose branch was deleted, or whose commits were pushed to the base. */
  catchUp(repository: Repository): void {
    for (const pull of pullsOf(repository).filter(({ isOpen }) => isOpen)) {
      const isLanded = repository.bare.git("rev-list", `refs/heads/${pull.base}..refs/pull/${pull.number}/head`) === "";
      if (isLanded) pull.mergedCommit = headOf(repository, pull);
      if (isLanded || !tipOf(pull.from.bare, `refs/heads/${pull.branch}`)) this.setOpen(repository, pull, false);
    }
  }

  merge(repository: Repository, pull: Pull, method: MergeMethod, expected?: string): string {
    const { number, title, base } = pull;
    const head = headOf(repository, pull);
    if (pull.draft) throw new Refusal(405, "Pull Request is still a draft");
    if (expected !== undefined && expected !== head) {
      throw new Refusal(409, "Head branch was modified. Review and try the merge again.");
    }
    if (!pull.isOpen || !mergesCleanly(repository.bare, base, head)) {
      throw new Refusal(405, "Pull Request is not mergeable");
    }
    const work = this.#makeFolder(`merge-${this.nextId()}`);
    work.git("clone", "--shared", "--branch", base, repository.bare.path, ".");
    if (method === "squash") {
      const messages = work.git("log", "--reverse", "--format=* %B", `HEAD..${head}`);
      work.git("merge", "--squash", head);
      work.git("commit", "--allow-empty", "--message", `${title} (#${number})\n\n${messages}`);
    } else if (method === "merge") {
      const message = `Merge pull request #${number} from ${pull.from.owner}/${pull.branch}\n\n${title}`;
      work.git("merge", "--no-ff", "--message", message, head);
    } else {
      try {
        work.git("rebase", "--force-rebase", base, head);
      } catch {
        throw new Refusal(405, "This branch can't be rebased");
      }
    }
    repository.bare.git("fetch", work.path, `HEAD:refs/heads/${base}`);
    pull.mergedCommit = work.git("rev-parse", "HEAD");
    rmSync(work.path, { recursive: true });
    this.setOpen(repository, pull, false);
    for (const [, closed] of pull.body.matchAll(/\b(?:close[sd]?|fix(?:e[sd])?|resolve[sd]?):? #(\d+)/gi)) {
      const issue = repository.issues[Number(closed) - 1];
      if (issue && base === "main") this.setOpen(repository, issue, false);
    }
    return pull.mergedCommit;
  }

  #makeFolder(name: string): Folder {
    const folder = new Folder(join(this.#folder, name), this.#env);
    mkdirSync(folder.path, { recursive: true });
    return folder;
  }

  #tellHooks(): void {
    for (const from of this.repositories) {
      const pushers = from.writers.map((writer) => `${writer} *\n`);
      const pulls = [];
      for (const base of this.repositories) {
        for (const pull of pullsOf(base).filter((one) => one.isOpen && one.from === from)) {
          const ref = `refs/heads/${pull.branch}`;
          pulls.push(`${ref} ${pull.number} ${base.bare.path}\n`);
          if (pull.letsMaintainersPush) pushers.push(...base.writers.map((writer) => `${writer} ${ref}\n`));
        }
      }
      from.bare.write({ pushers: pushers.join(""), pulls: pulls.join("") });
    }
  }
}
