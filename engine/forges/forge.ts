// What Vibe asks of any forge. A repository is always named, as `owner/name`.
import type { z } from "zod";
import { VibeError, type ErrorCode } from "../contract/errors.ts";
import type {
  CommentPlace,
  ForgeSite,
  Job,
  Mergeable,
  MergeMethod,
  PullRequestState,
  Topic,
  Trouble,
  Verdict,
} from "../contract/forge.ts";
import type { Environment } from "../system/environment.ts";

export interface Repository {
  /** As the forge spells it now. */
  name: string;
  defaultBranch: string;
  /** Those that it allows, the one to use by default first. */
  mergeMethods: MergeMethod[];
  /** Whether the signed-in user may push to it. */
  mayPush: boolean;
}

export interface Issue extends Topic {
  body: string;
  isOpen: boolean;
}

/** A branch, wherever it is. */
export interface Head {
  repository: string;
  branch: string;
}

export interface PullRequest {
  number: number;
  url: string;
  title: string;
  body: string;
  author: string;
  state: z.infer<typeof PullRequestState>;
  draft: boolean;
  base: string;
  /** Undefined if its fork is gone, or it never had a branch. */
  head: Head | undefined;
  /** It can lag behind a push. */
  commit: string;
  /** `conflict` is only the forge's word. Gitea says the same of a draft, and while it is still looking. */
  mergeable: z.infer<typeof Mergeable>;
  /** The commit that the base got, once it is merged. */
  mergedCommit: string | undefined;
  /** Whether those who may write to the base's repository may push to the head's too. */
  letsMaintainersPush: boolean;
}

export interface NewPullRequest {
  head: Head;
  base: string;
  title: string;
  body: string;
  draft: boolean;
}

/** Something that a person wrote: in the conversation, as the text of a review, or on a line. It is never empty. */
export interface Comment {
  /** Unique in its pull request, whatever its kind, and the same each time. */
  id: string;
  author: string;
  text: string;
  url: string;
  at: string;
  place?: CommentPlace;
  /** Set on the text of a review that has one. */
  verdict?: Verdict["verdict"];
  /** What `reply` needs to answer in the same thread. Missing where the forge has no thread for it. */
  thread?: string;
}

export interface Discussion {
  /** Oldest first, without those of a review that is not yet submitted. */
  comments: Comment[];
  reviews: Verdict[];
}

/** Every method throws `ForgeError` if the forge can't or won't answer. */
export interface Forge {
  readonly site: ForgeSite;
  /** The signed-in user's name. */
  user(): Promise<string>;
  repository(repository: string): Promise<Repository>;
  /** False unless the forge shows that they may, so also where it won't tell. */
  mayWrite(repository: string, user: string): Promise<boolean>;
  /** The open issues and pull requests, the latest to change first. */
  topics(repository: string, most: number): Promise<Topic[]>;
  /** Its `kind` says whether the number is really a pull request's. */
  issue(repository: string, number: number): Promise<Issue>;
  issueComments(repository: string, number: number): Promise<Comment[]>;
  pullRequest(repository: string, number: number): Promise<PullRequest>;
  /** The open pull request from exactly this branch of this repository, or else an ended one whose last commit is `commit`. */
  find(repository: string, head: Head, commit: string): Promise<PullRequest | undefined>;
  open(repository: string, request: NewPullRequest): Promise<PullRequest>;
  edit(repository: string, number: number, change: { title?: string; body?: string; base?: string }): Promise<void>;
  discussion(repository: string, number: number): Promise<Discussion>;
  /** One for each name, sorted by it. */
  jobs(repository: string, commit: string): Promise<Job[]>;
  /** A job's log, or else whatever the forge itself holds of its result. No other host is asked. It can be empty. */
  log(repository: string, commit: string, job: string): Promise<string>;
  /** In the comment's thread if it has one, and otherwise in the conversation. */
  reply(repository: string, number: number, to: Pick<Comment, "place" | "thread">, text: string): Promise<void>;
  /** The forge refuses unless the branch is still at `commit`. */
  merge(repository: string, number: number, how: { method: MergeMethod; commit: string }): Promise<void>;
}

/** What a connection to a forge works with. */
export interface Line {
  /** The user's whole environment, with any token. */
  env: Environment;
  /** Holds when each forge's rate limit ends, for every process to obey. */
  dataDir: string;
  /** A file in which to keep answers, so that the next connection asks only whether they have changed. */
  cacheFile?: string;
  /** The run on whose behalf `gh` is started, so that recovery can stop it. */
  uuid?: string;
  signal?: AbortSignal;
}

const CODES: Record<Trouble["kind"], ErrorCode> = {
  offline: "unreachable",
  signed_out: "unreachable",
  limited: "unreachable",
  refused: "wrong_state",
};

/** Its message is whole sentences, which name the forge and say what to do. */
export class ForgeError extends VibeError {
  readonly trouble: Trouble;
  /** Of the forge's answer, if there was one. */
  readonly status: number | undefined;

  constructor(trouble: Trouble, status?: number) {
    super(status === 404 ? "not_found" : CODES[trouble.kind], trouble.message);
    this.trouble = trouble;
    this.status = status;
  }
}
