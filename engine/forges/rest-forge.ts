import type { ForgeSite } from "../contract/forge.ts";
import type { Comment, Head, Issue, Line, Repository } from "./forge.ts";
import { Memo } from "./memo.ts";
import { Rest } from "./rest.ts";
import {
  Account,
  CommentAnswer,
  commentOf,
  inOrder,
  isSameName,
  IssueAnswer,
  issueOf,
  repositoryPath,
} from "./shapes.ts";
import type { Transport } from "./transport.ts";

/** The part of `Forge` whose routes are the same on GitHub and Gitea. */
export abstract class RestForge {
  readonly site: ForgeSite;
  protected readonly rest: Rest;
  readonly #user = new Memo<string>();
  readonly #writers = new Memo<boolean>();

  constructor(site: ForgeSite, line: Line, transport: Transport) {
    this.site = site;
    this.rest = new Rest(site, line, transport);
  }

  abstract repository(repository: string): Promise<Repository>;

  /** For anyone but the signed-in user. The repository is named as the forge spells it. */
  protected abstract isWriter(repository: string, user: string): Promise<boolean>;

  user(): Promise<string> {
    return this.#user.get("", async () => (await this.rest.get("user", Account)).login);
  }

  mayWrite(repository: string, user: string): Promise<boolean> {
    return this.#writers.get(`${repository} ${user}`.toLowerCase(), async () => {
      const { name, mayPush } = await this.repository(repository);
      return isSameName(user, await this.user()) ? mayPush : this.isWriter(name, user);
    });
  }

  async issue(repository: string, number: number): Promise<Issue> {
    return issueOf(await this.rest.get(repositoryPath(repository, "issues", number), IssueAnswer));
  }

  async issueComments(repository: string, number: number): Promise<Comment[]> {
    const answers = await this.rest.list(repositoryPath(repository, "issues", number, "comments"), CommentAnswer);
    return inOrder(answers.map((answer) => commentOf("comment", answer, answer.created_at)));
  }

  protected comment(repository: string, number: number, text: string): Promise<void> {
    return this.rest.send("POST", repositoryPath(repository, "issues", number, "comments"), { body: text });
  }

  /** A remote keeps working under a repository's old name, but a pull request's head has the new one. */
  protected async asNamedNow({ repository, branch }: Head): Promise<Head> {
    return { repository: (await this.repository(repository)).name, branch };
  }
}
