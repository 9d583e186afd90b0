import { symlinkSync } from "node:fs";
import { expect } from "vitest";
import type { ForgeSite, Job, MergeMethod } from "../../../engine/contract/forge.ts";
import type { Folder } from "../folder.ts";
import type { World } from "../world.ts";
import { jsonReply, type Reply } from "./front.ts";
import { GITHUB_TOKEN, GitHubServer } from "./github-server.ts";
import { fullNameOf, GitHubState, headOf, issueIn, pullIn, pullsOf } from "./github-state.ts";
import type { Check, Repository, Review } from "./github-state.ts";
import { programOf } from "./programs.ts";
import { TestForge } from "./test-forge.ts";
import type { ForgeOptions, NewReview, Person, Proposal, SeenComment, SeenPullRequest } from "./test-forge.ts";

const VERDICTS = { approved: "APPROVED", changes_requested: "CHANGES_REQUESTED" } as const;
const STATES = { pending: "pending", passed: "success", failed: "failure" } as const;

export class TestGitHub extends TestForge {
  readonly site: ForgeSite;
  readonly token = GITHUB_TOKEN;
  /** For what only GitHub has, such as other apps' check runs. */
  readonly state: GitHubState;
  readonly server: GitHubServer;
  readonly #folder: Folder;

  constructor(world: World, options: ForgeOptions) {
    super(world, options, "project");
    const host = options.enterprise ?? "github.com";
    this.site = { kind: "github", url: `https://${host}`, ...(options.enterprise && { token_env: "WORK_TOKEN" }) };
    this.#folder = world.folder("github");
    this.state = new GitHubState(this.#folder.path, this.environmentOf("reviewer"));
    this.server = new GitHubServer(this.state, this.front, host);
  }

  /** The repository, as the server holds it. */
  get held(): Repository {
    const repository = this.state.find(this.repository)!;
    this.state.catchUp(repository);
    return repository;
  }

  override async stop(): Promise<void> {
    await super.stop();
    this.server.close();
    expect(this.server.mismatches, "What GitHub would not have accepted or said").toEqual([]);
  }

  async openIssue(as: Person, title: string, body: string): Promise<number> {
    return this.state.openIssue(this.held, as, title, body).number;
  }

  async comment(as: Person, number: number, text: string): Promise<void> {
    const issue = issueIn(this.held, number);
    issue.comments.push(this.state.write(as, text, issue));
  }

  async review(as: Person, number: number, { verdict, text = "", comments = [], pending }: NewReview): Promise<void> {
    const { held } = this;
    const pull = pullIn(held, number);
    if (verdict && pull.author === as) throw new Error("Nobody can give a verdict on their own pull request.");
    const commit = headOf(held, pull);
    const state = verdict ? VERDICTS[verdict] : "COMMENTED";
    const review: Review = { ...this.state.write(as, text, pull), state: pending ? "PENDING" : state, commit };
    pull.reviews.push(review);
    for (const { path, line, text: body, side } of comments) {
      const place = { path, line, commit, side: side === "old" ? ("LEFT" as const) : ("RIGHT" as const) };
      pull.lineComments.push({ ...this.state.write(as, body), review, ...place });
    }
  }

  async setStatus(
    commit: string,
    name: string,
    state: Job["state"],
    log = "",
    more: Partial<Check> = {},
  ): Promise<void> {
    const id = this.state.nextId();
    this.held.checks.push({ id, commit, name, state: STATES[state], kind: "actions", text: log, ...more });
  }

  async merge(number: number, method: MergeMethod = "squash"): Promise<void> {
    const { held } = this;
    this.state.merge(held, pullIn(held, number), method);
  }

  async close(number: number): Promise<void> {
    const { held } = this;
    this.state.setOpen(held, issueIn(held, number), false);
  }

  async reopen(number: number): Promise<void> {
    const { held } = this;
    this.state.setOpen(held, issueIn(held, number), true);
  }

  async rename(name: string): Promise<void> {
    const { held } = this;
    held.formerNames.push(fullNameOf(held));
    held.name = name;
  }

  async pullRequests(): Promise<SeenPullRequest[]> {
    const { held } = this;
    return pullsOf(held).map((pull) => {
      const { number, title, body, draft, base, from, branch, mergedCommit } = pull;
      const ended = mergedCommit ? "merged" : "closed";
      const head = { owner: from.owner, branch, commit: headOf(held, pull) };
      return { number, state: pull.isOpen ? "open" : ended, title, body, draft, base, ...head, mergedCommit };
    });
  }

  async comments(number: number): Promise<SeenComment[]> {
    const issue = issueIn(this.held, number);
    const seen: SeenComment[] = issue.comments.map(({ author, body }) => ({ author, text: body }));
    if (!("branch" in issue)) return seen;
    for (const review of issue.reviews.filter(({ state }) => state !== "PENDING")) {
      if (review.body) seen.push({ author: review.author, text: review.body });
      const onLines = issue.lineComments.filter((comment) => comment.review === review);
      seen.push(...onLines.map(({ author, body, path, line }) => ({ author, text: body, path, line })));
    }
    return seen;
  }

  async issueState(number: number): Promise<"open" | "closed"> {
    return issueIn(this.held, number).isOpen ? "open" : "closed";
  }

  /** A push updates its pull requests before it ends. */
  async settled(): Promise<void> {}

  protected async prepare(): Promise<void> {
    const { world, site } = this;
    const socket = this.#folder.file("api.sock");
    await this.server.listen(socket);
    this.state.create(this.repository, [...new Set([this.owner, "reviewer"])]);
    world.home.write({ ".config/gh/config.yml": `version: "1"\nhttp_unix_socket: ${socket}\n` });
    Object.assign(world.env, { [site.token_env ?? "GH_TOKEN"]: this.token, GH_TELEMETRY: "0" });
    if (site.token_env) this.addSiteToConfig();
    symlinkSync(programOf("gh"), world.bin.file("gh"));
    world.project.git("config", "--global", `url.${this.#folder.path}/.insteadOf`, `${site.url}/`);
  }

  protected async createFork(as: Person): Promise<void> {
    this.state.create(`${as}/${this.name}`, as === "dev" ? [as, "reviewer"] : [as], this.held);
  }

  protected async propose(as: Person, from: string, proposal: Proposal): Promise<number> {
    const { branch, title, body = "", letsMaintainersPush = false } = proposal;
    const pull = { author: as, title, body, branch, base: "main", draft: false, letsMaintainersPush };
    return this.state.openPull(this.held, { ...pull, from: this.state.find(from)! }).number;
  }

  protected bareOf(repository: string): Folder {
    return this.state.find(repository)!.bare;
  }

  protected addressOf(repository: string): string {
    return this.bareOf(repository).path;
  }

  protected limitReply(seconds: number): Reply {
    const headers = { "x-ratelimit-remaining": 0, "x-ratelimit-reset": Math.floor(Date.now() / 1000) + seconds };
    return jsonReply(403, { message: "API rate limit exceeded for user ID 1." }, headers);
  }
}
