import { join } from "node:path";
import { vi } from "vitest";
import type { ForgeSite, Job, MergeMethod } from "../../../engine/contract/forge.ts";
import { Folder } from "../folder.ts";
import type { World } from "../world.ts";
import { jsonReply, PAGE_SIZE, type Reply } from "./front.ts";
import { PASSWORD, type GiteaServer } from "./gitea-server.ts";
import { mergesCleanly, TestForge, tipOf } from "./test-forge.ts";
import type { ForgeOptions, NewReview, Person, Proposal, SeenComment, SeenPullRequest } from "./test-forge.ts";

const PATIENCE = { timeout: 60_000, interval: 100 };
const EVENTS = { approved: "APPROVED", changes_requested: "REQUEST_CHANGES" };
const STATES = { pending: "pending", passed: "success", failed: "failure" };

let repositories = 0;

export class TestGitea extends TestForge {
  readonly site: ForgeSite;
  readonly token: string;
  readonly server: GiteaServer;
  readonly #path = `/repos/${this.repository}`;

  constructor(world: World, options: ForgeOptions, server: GiteaServer) {
    super(world, options, `project-${(repositories += 1)}`);
    this.server = server;
    this.site = { kind: "gitea", url: server.url, token_env: "GITEA_TOKEN" };
    this.token = server.tokens.dev!;
  }

  async openIssue(as: Person, title: string, body: string): Promise<number> {
    return (await this.#api(as, "POST", "/issues", { title, body })).number;
  }

  async comment(as: Person, number: number, text: string): Promise<void> {
    await this.#api(as, "POST", `/issues/${number}/comments`, { body: text });
  }

  async review(as: Person, number: number, { verdict, text, comments = [], pending }: NewReview): Promise<void> {
    const event = verdict ? EVENTS[verdict] : "COMMENT";
    await this.#api(as, "POST", `/pulls/${number}/reviews`, {
      event: pending ? "PENDING" : event,
      body: text,
      comments: comments.map(({ path, line, text: body, side = "new" }) => ({
        path,
        body,
        [`${side}_position`]: line,
      })),
    });
  }

  async setStatus(commit: string, name: string, state: Job["state"], log = ""): Promise<void> {
    await this.#api(this.owner, "POST", `/statuses/${commit}`, {
      context: name,
      state: STATES[state],
      description: log,
    });
  }

  async merge(number: number, method: MergeMethod = "squash"): Promise<void> {
    // It refuses while it is still checking the pull request.
    await vi.waitUntil(async () => {
      try {
        await this.#api("reviewer", "POST", `/pulls/${number}/merge`, { Do: method });
        return true;
      } catch (error) {
        if (/try again later/.test(String(error))) return false;
        throw error;
      }
    }, PATIENCE);
    await this.settled();
  }

  async close(number: number): Promise<void> {
    await this.#api("reviewer", "PATCH", `/issues/${number}`, { state: "closed" });
  }

  async reopen(number: number): Promise<void> {
    await this.#api("reviewer", "PATCH", `/issues/${number}`, { state: "open" });
    await this.settled();
  }

  async rename(name: string): Promise<void> {
    await this.#api(this.owner, "PATCH", "", { name });
  }

  async pullRequests(): Promise<SeenPullRequest[]> {
    return (await this.#all("/pulls?state=all&sort=oldest"))
      .toSorted((first, second) => first.number - second.number)
      .map((pull) => ({
        number: pull.number,
        state: pull.merged ? "merged" : pull.state,
        title: pull.title.replace(/^WIP: /, ""),
        body: pull.body,
        draft: pull.draft,
        base: pull.base.ref,
        owner: pull.head.repo?.owner.login,
        branch: pull.head.label,
        commit: tipOf(this.bareOf(this.repository), `refs/pull/${pull.number}/head`) ?? "",
        mergedCommit: pull.merge_commit_sha ?? undefined,
      }));
  }

  async comments(number: number): Promise<SeenComment[]> {
    const written = await this.#api("root", "GET", `/issues/${number}/comments`);
    const { pull_request: isPull } = await this.#api("root", "GET", `/issues/${number}`);
    for (const review of isPull ? await this.#all(`/pulls/${number}/reviews?`) : []) {
      if (review.state === "PENDING") continue;
      const onLines: { id: number }[] = await this.#api(
        "root",
        "GET",
        `/pulls/${number}/reviews/${review.id}/comments`,
      );
      written.push(review, ...onLines.toSorted((first, second) => first.id - second.id));
    }
    const seen: SeenComment[] = [];
    for (const { user, body, path, position, original_position } of written) {
      if (body)
        seen.push({ author: user.login, text: body, ...(path && { path, line: position || original_position }) });
    }
    return seen;
  }

  async issueState(number: number): Promise<"open" | "closed"> {
    return (await this.#api("root", "GET", `/issues/${number}`)).state;
  }

  async settled(): Promise<void> {
    // Gitea learns of the first push a moment later, and until then takes the repository for empty.
    await vi.waitUntil(async () => !(await this.#api("root", "GET", "")).empty, PATIENCE);
    const bare = this.bareOf(this.repository);
    await vi.waitFor(async () => {
      for (const { number, head, base, draft, mergeable } of await this.#all("/pulls?state=open")) {
        const tip = head.repo && (await this.tip(head.label, head.repo.full_name));
        if (!tip) continue;
        if (tipOf(bare, `refs/pull/${number}/head`) !== tip) throw new Error(`#${number} is behind its branch.`);
        if (!draft && mergeable !== mergesCleanly(bare, base.ref, tip)) throw new Error(`#${number} is being checked.`);
      }
    }, PATIENCE);
  }

  protected async prepare(): Promise<void> {
    const { world, server } = this;
    server.fronts.set(this.name, this.front);
    await server.api(this.owner, "POST", "/user/repos", { name: this.name, default_branch: "main" });
    if (this.owner !== "reviewer") await this.#addWriter(this.repository);
    world.env.GITEA_TOKEN = this.token;
    this.addSiteToConfig();
    world.home.write({ "git-password": `#!/bin/sh\necho username=dev\necho password=${PASSWORD}\n` });
    world.project.git("config", "--global", `credential.${server.direct}.helper`, world.home.file("git-password"));
    // Git goes past the proxy, which could not answer while a test waits for git.
    world.project.git("config", "--global", `url.${server.direct}/.insteadOf`, `${server.url}/`);
  }

  protected async createFork(as: Person): Promise<void> {
    const { full_name: fork } = await this.#api(as, "POST", "/forks", {});
    if (as === "dev") await this.#addWriter(fork);
  }

  protected async propose(as: Person, from: string, proposal: Proposal): Promise<number> {
    const { branch, title, body, letsMaintainersPush } = proposal;
    const head = from === this.repository ? branch : `${as}:${branch}`;
    const { number } = await this.#api(as, "POST", "/pulls", { head, base: "main", title, body });
    if (letsMaintainersPush) await this.#api(as, "PATCH", `/pulls/${number}`, { allow_maintainer_edit: true });
    return number;
  }

  protected bareOf(repository: string): Folder {
    return new Folder(join(this.server.folder, "repositories", `${repository}.git`), this.environmentOf(this.owner));
  }

  protected addressOf(repository: string, as: Person): string {
    return `${this.server.direct.replace("//", `//${as}:${PASSWORD}@`)}/${repository}.git`;
  }

  /** Gitea has no limit of its own, but a proxy before it may. */
  protected limitReply(seconds: number): Reply {
    return jsonReply(429, { message: "Too many requests" }, { "retry-after": seconds });
  }

  async #addWriter(repository: string): Promise<void> {
    await this.server.api("dev", "PUT", `/repos/${repository}/collaborators/reviewer`, { permission: "write" });
  }

  #api(as: string, method: string, path: string, body?: object) {
    return this.server.api(as, method, this.#path + path, body);
  }

  async #all(path: string) {
    const items = [];
    for (let page = 1; items.length === (page - 1) * PAGE_SIZE; page += 1) {
      items.push(...(await this.#api("root", "GET", `${path}&limit=${PAGE_SIZE}&page=${page}`)));
    }
    return items;
  }
}
