import { mkdirSync } from "node:fs";
import type { ForgeSite, Job, MergeMethod, Verdict } from "../../../engine/contract/forge.ts";
import { Folder, type Files } from "../folder.ts";
import type { World } from "../world.ts";
import { Front, jsonReply, type Hold, type LoggedRequest, type Reply } from "./front.ts";

/** `dev` is the world's user. `reviewer` may write to the repository, and `stranger` may not. */
export const PEOPLE = ["dev", "reviewer", "stranger"] as const;
export type Person = (typeof PEOPLE)[number];

export interface ForgeOptions {
  /** The repository is `reviewer`'s, and the remote `upstream`. The user can push only to their fork, `origin`. */
  fork?: boolean;
  /** Makes GitHub a GitHub Enterprise at this host, with its token in WORK_TOKEN. */
  enterprise?: string;
}

export interface NewReview {
  verdict?: Verdict["verdict"];
  /** A request for changes needs one. */
  text?: string;
  comments?: { path: string; line: number; text: string; side?: "old" | "new" }[];
  /** Begun, and not submitted. */
  pending?: boolean;
}

export interface Push {
  /** Made from `main` if it is new. */
  branch: string;
  files: Files;
  message?: string;
  /** Replaces the branch's last commit. */
  force?: boolean;
  repository?: string;
}

export interface Proposal extends Pick<Push, "branch" | "files"> {
  title: string;
  body?: string;
  /** For one from a fork. */
  letsMaintainersPush?: boolean;
}

export interface SeenPullRequest {
  number: number;
  state: "open" | "merged" | "closed";
  /** Without Gitea's prefix for a draft. */
  title: string;
  body: string;
  draft: boolean;
  base: string;
  owner: string;
  branch: string;
  commit: string;
  mergedCommit: string | undefined;
}

export interface SeenComment {
  author: string;
  text: string;
  path?: string;
  line?: number;
}

/** A forge with one repository for a test. Each method waits until the forge shows its effect. */
export abstract class TestForge {
  abstract readonly site: ForgeSite;
  /** The user's. */
  abstract readonly token: string;
  /** As `owner/name`. */
  readonly repository: string;
  /** Where the user pushes: their fork, or else the repository itself. */
  readonly origin: string;
  protected readonly world: World;
  protected readonly owner: Person;
  protected readonly name: string;
  protected readonly front = new Front();
  readonly #forked = new Set<Person>();
  #clones = 0;

  constructor(world: World, { fork }: ForgeOptions, name: string) {
    this.world = world;
    this.name = name;
    this.owner = fork ? "reviewer" : "dev";
    this.repository = `${this.owner}/${name}`;
    this.origin = `dev/${name}`;
  }

  /** Gives its number. */
  abstract openIssue(as: Person, title: string, body: string): Promise<number>;
  abstract comment(as: Person, number: number, text: string): Promise<void>;
  abstract review(as: Person, number: number, review: NewReview): Promise<void>;
  /** On GitHub, a job of Actions with that log. On Gitea, a commit status with it as the description. */
  abstract setStatus(commit: string, name: string, state: Job["state"], log?: string): Promise<void>;
  /** As `reviewer`, who also closes and reopens. */
  abstract merge(number: number, method?: MergeMethod): Promise<void>;
  abstract close(number: number): Promise<void>;
  abstract reopen(number: number): Promise<void>;
  /** Gives the repository a new name, to which the old one redirects. */
  abstract rename(name: string): Promise<void>;
  /** Oldest first. */
  abstract pullRequests(): Promise<SeenPullRequest[]>;
  /** The conversation, and then each submitted review's text and its comments on lines. */
  abstract comments(number: number): Promise<SeenComment[]>;
  abstract issueState(number: number): Promise<"open" | "closed">;
  /** Waits until the open pull requests have caught up with every push, such as Vibe's own. */
  abstract settled(): Promise<void>;

  /** Starts serving, makes the empty repository, and gives the world what it needs to sign in. */
  protected abstract prepare(): Promise<void>;
  protected abstract createFork(as: Person): Promise<void>;
  protected abstract propose(as: Person, from: string, proposal: Proposal): Promise<number>;
  protected abstract bareOf(repository: string): Folder;
  /** Where git really goes for a repository. */
  protected abstract addressOf(repository: string, as: Person): string;
  protected abstract limitReply(seconds: number): Reply;

  async start(): Promise<void> {
    await this.prepare();
    const { project } = this.world;
    const environment = this.environmentOf(this.owner);
    new Folder(project.path, environment).git("push", this.addressOf(this.repository, this.owner), "main");
    await this.settled();
    project.git("remote", "add", "origin", this.urlOf(this.origin));
    if (this.origin !== this.repository) {
      await this.#forkOf("dev");
      project.git("remote", "add", "upstream", this.urlOf(this.repository));
    }
    project.git("fetch", "--all", "--quiet");
    project.git("branch", "--set-upstream-to=origin/main", "main");
  }

  async stop(): Promise<void> {
    this.front.close();
  }

  /** As a remote has it. */
  urlOf(repository: string): string {
    return `${this.site.url.replace(/\/$/, "")}/${repository}.git`;
  }

  /** What the world has asked of the API. The test's own actions and git's traffic are not among them. */
  get requests(): LoggedRequest[] {
    return this.front.requests;
  }

  /** Fails each request to the API from now on, or gives each this reply. A limit says it ends in `seconds`. */
  fail(how: "offline" | "signed_out" | "limited" | Reply | undefined, seconds = 2): void {
    if (how === "signed_out") this.front.failure = () => jsonReply(401, { message: "Bad credentials" });
    else if (how === "limited") this.front.failure = () => this.limitReply(seconds);
    else this.front.failure = typeof how === "object" ? () => how : how;
  }

  /** Holds the next such request just before or after the forge acts on it. The path is matched without its query. */
  hold(method: string, path: RegExp, when: "before" | "after"): Hold {
    return this.front.hold(method, path, when);
  }

  /** Gives the commit. It goes to the repository, unless the branch is only in the user's fork. */
  async push(as: Person, { branch, files, message = `A commit of ${as}'s`, force, repository }: Push): Promise<string> {
    const target = repository ?? [this.repository, this.origin].find((name) => this.#tipIn(name, branch));
    const address = this.addressOf(target ?? this.repository, as);
    const clone = new Folder(this.world.root.file(`clones/${(this.#clones += 1)}`), this.environmentOf(as));
    mkdirSync(clone.path, { recursive: true });
    const exists = target !== undefined && this.#tipIn(target, branch) !== undefined;
    const source = this.bareOf(exists ? target : this.repository).path;
    clone.git("clone", "--quiet", "--branch", exists ? branch : "main", source, ".");
    if (force && exists) clone.git("reset", "--hard", "HEAD~");
    const commit = clone.commit(files, message);
    clone.git("push", address, `${force ? "+" : ""}HEAD:refs/heads/${branch}`);
    await this.settled();
    return commit;
  }

  /** Into `main`, from a fork of their own if they may not write. Gives its number. */
  async openPullRequest(as: Person, proposal: Proposal): Promise<number> {
    const from = as === "reviewer" || as === this.owner ? this.repository : await this.#forkOf(as);
    await this.push(as, { branch: proposal.branch, files: proposal.files, repository: from });
    const number = await this.propose(as, from, proposal);
    await this.settled();
    return number;
  }

  /** Undefined if there is no such branch. */
  async tip(branch: string, repository = this.repository): Promise<string | undefined> {
    return this.#tipIn(repository, branch);
  }

  /** The subjects of a branch's commits, the latest first. */
  async log(branch: string, repository = this.repository): Promise<string[]> {
    return this.git(repository, "log", "--topo-order", "--format=%s", branch, "--").split("\n");
  }

  /** A branch's files by path, each without the white space at its end. */
  async files(branch: string, repository = this.repository): Promise<Record<string, string>> {
    const paths = this.git(repository, "ls-tree", "-r", "-z", "--name-only", branch).split("\0").filter(Boolean);
    return Object.fromEntries(paths.map((path) => [path, this.git(repository, "show", `${branch}:${path}`)]));
  }

  /** Runs git in the forge's own copy of a repository. Use it only to look. */
  git(repository: string, ...args: string[]): string {
    return this.bareOf(repository).git(...args);
  }

  /** For git, with none of the user's config. */
  protected environmentOf(person: Person): Record<string, string> {
    const email = `${person}@example.com`;
    return {
      PATH: this.world.env.PATH!,
      HOME: this.world.folder("forge-home").path,
      GIT_CONFIG_NOSYSTEM: "1",
      GIT_AUTHOR_NAME: person,
      GIT_AUTHOR_EMAIL: email,
      GIT_COMMITTER_NAME: person,
      GIT_COMMITTER_EMAIL: email,
      FORGE_PERSON: person,
    };
  }

  protected addSiteToConfig(): void {
    const config = JSON.parse(this.world.data.read("config.json")) as { forges?: ForgeSite[] };
    this.world.data.write({ "config.json": { ...config, forges: [...(config.forges ?? []), this.site] } });
  }

  #tipIn(repository: string, branch: string): string | undefined {
    return tipOf(this.bareOf(repository), `refs/heads/${branch}`);
  }

  async #forkOf(person: Person): Promise<string> {
    if (!this.#forked.has(person)) await this.createFork(person);
    this.#forked.add(person);
    return `${person}/${this.name}`;
  }
}

export function tipOf(bare: Folder, ref: string): string | undefined {
  const lines = bare.git("for-each-ref", "--format=%(objectname) %(refname)", ref).split("\n");
  return lines.find((line) => line.endsWith(` ${ref}`))?.split(" ")[0];
}

export function mergesCleanly(bare: Folder, base: string, head: string): boolean {
  try {
    bare.git("merge-tree", "--write-tree", base, head);
    return true;
  } catch (error) {
    if ((error as { status?: number }).status === 1) return false;
    throw error;
  }
}
