import { setMaxListeners } from "node:events";
import { createInterface } from "node:readline";
import type { Readable, Writable } from "node:stream";
import { LIMITS } from "../../contract/limits.ts";
import { Pause } from "../../contract/pause.ts";
import { firstLine, formatDuration } from "../../contract/wording.ts";
import { TIMED_OUT, within } from "../../system/wakeup.ts";
import { assignments, RemoteShell, type Variables } from "./remote-shell.ts";
import { runnerFailure, type Link } from "./runner.ts";
import leaseScript from "./scripts/lease.sh?raw";
import processes from "./scripts/processes.sh?raw";

const BEAT_MS = 3000;
/** The runner stops the run's processes after one to two such spans with no beat, and the host gives up after two. */
const PATIENCE_BEATS = 5;
const START_MS = 60_000;
const END_MS = 8000;
/** What a script prints is the runner's to choose. */
const ANSWER_BYTES = 1024 * 1024;

export interface LeaseRequest {
  /** Begins the mark of each process that is started under it. */
  id: string;
  /** The run's own, in the link's root. */
  folder: string;
  /** The leases of hosts that have died. */
  earlier: string[];
  /** An agent has started Vibe's MCP server, which has this number. */
  onCall: (lease: Lease, call: string) => void;
}

interface Streams<Result> {
  /** Must end the input. */
  write?: (stdin: Writable) => Promise<unknown>;
  read: (stdout: Readable) => Promise<Result>;
}

/** A host's stay in a place. What it starts there ends with it, even if the host is killed or the connection cut. */
export class Lease {
  readonly link: Link;
  readonly id: string;
  /** Aborts when the lease has ended, with the pause that a run which still needed it is to take. */
  readonly ended: AbortSignal;
  /** The run's own there, as a real path. */
  folder = "";
  readonly #ending = new AbortController();
  readonly #keeper: RemoteShell;
  readonly #timer: NodeJS.Timeout;
  #path = "";
  #unanswered = 0;
  #marks = 0;

  private constructor(link: Link, { id, folder, earlier }: LeaseRequest) {
    this.link = link;
    this.id = id;
    this.ended = this.#ending.signal;
    setMaxListeners(0, this.ended);
    const patience = String((BEAT_MS * PATIENCE_BEATS) / 1000);
    const variables = { lease: id, folder: `${link.root}/${folder}`, earlier: earlier.join(" "), patience };
    this.#keeper = new RemoteShell(link.shell(), `${processes}${assignments(variables)}${leaseScript}`);
    this.#timer = setInterval(() => this.#beat(), BEAT_MS);
  }

  /** Closes the link if it fails. */
  static async take(link: Link, request: LeaseRequest, signal: AbortSignal): Promise<Lease> {
    const lease = new Lease(link, request);
    const keeper = lease.#keeper;
    const greeting: string[] = [];
    const greeted = new Promise<boolean>((resolve) => {
      createInterface({ input: keeper.stdout }).on("line", (line) => {
        lease.#unanswered = 0;
        if (greeting.length === 2 && /^\d{1,10}$/.test(line)) request.onCall(lease, line);
        else if (greeting.length < 2 && greeting.push(line) === 2) resolve(true);
      });
      void keeper.code.then(() => resolve(false));
    });
    try {
      const answer = await within(START_MS, greeted, signal);
      const cause = answer === TIMED_OUT ? `No answer came in ${formatDuration(START_MS)}.` : keeper.complaint.trim();
      const problem = `Nothing can be started ${link.where}. ${cause.replaceAll("\r", "")}`.trim();
      if (answer !== true) throw runnerFailure([problem, link.adviceOn?.(cause) ?? []].flat().join("\n"));
    } catch (error) {
      await lease.close();
      throw error;
    }
    [lease.folder = "", lease.#path = ""] = greeting;
    void keeper.code.then(() => lease.lose(keeper.complaint));
    return lease;
  }

  /** The pipe through which an agent asks for Vibe's MCP server. */
  get calls(): string {
    return `${this.folder}/lease-${this.id}/calls`;
  }

  /** What every script there begins with. */
  get preamble(): string {
    return `${processes}${assignments({ PATH: this.#path })}export PATH\n`;
  }

  newMark(): string {
    return `${this.id}/${++this.#marks}/`;
  }

  /** Starts a script. If its connection fails, the whole lease is given up. */
  open(script: string, variables: Variables = {}, options?: { readsInput: boolean }): RemoteShell {
    this.ended.throwIfAborted();
    const pipes = this.link.shell();
    let isClosed = false;
    const close = (): void => {
      isClosed = true;
      pipes.close();
    };
    const shell = new RemoteShell({ ...pipes, close }, `${this.preamble}${assignments(variables)}${script}`, options);
    this.ended.addEventListener("abort", shell.close);
    void shell.code.then((code) => {
      this.ended.removeEventListener("abort", shell.close);
      if (code === null && !isClosed) this.lose(shell.complaint);
    });
    return shell;
  }

  /** Runs one of Vibe's own scripts to its end, and gives what it printed. */
  ask(script: string, variables?: Variables, write?: Streams<string>["write"]): Promise<string> {
    return this.stream(script, variables, { write, read: readAnswer });
  }

  async stream<Result>(script: string, variables: Variables | undefined, streams: Streams<Result>): Promise<Result> {
    const shell = this.open(script, variables, { readsInput: streams.write !== undefined });
    const writing = Promise.resolve(streams.write?.(shell.stdin));
    const reading = streams.read(shell.stdout);
    // A side that fails would leave the other waiting.
    for (const side of [writing, reading]) side.catch(() => setTimeout(shell.close, 1000).unref());
    try {
      const code = await within(LIMITS.fetchMs, shell.code);
      this.ended.throwIfAborted();
      if (code === TIMED_OUT)
        throw runnerFailure(`Work ${this.link.where} took over ${formatDuration(LIMITS.fetchMs)}.`);
      if (code)
        throw runnerFailure(
          `Something failed ${this.link.where}. Clear the cause, then resume.\n\n${shell.complaint}`.trim(),
        );
      return (await Promise.all([reading, writing]))[0];
    } finally {
      shell.close();
    }
  }

  /**
   * Ends the processes that have a mark. With no connection, the lease's end does it.
   *
   * @param spared A process that stays, with its descendants.
   */
  async stop(mark: string, { spared = "", signal = "TERM" } = {}): Promise<void> {
    await this.ask('stop_marked "$mark" "$spared" "$signal"; exit 0', { mark, spared, signal }).catch(() => {});
  }

  /** @param cause What the connection said as it failed. */
  lose(cause: string): void {
    if (this.ended.aborted) return;
    const why = firstLine(cause.trim().split("\n").at(-1) ?? "", 200).replace(/\.$/, "");
    const advice =
      "What ran there is stopped within 30 seconds. Resume to go on, with its edits if they are still there.";
    const { where, whyGone } = this.link;
    const reason = whyGone
      ? `${whyGone} Resume to go on in a new one, from the work that was last fetched.`
      : `The run lost its connection ${where}${why && ` (${why})`}. ${advice}`;
    this.#ending.abort(new Pause("runner_lost", reason));
    void this.#hangUp();
  }

  /** Resolves once its processes are gone, or can't be reached. */
  async close(): Promise<void> {
    const wasLive = !this.ended.aborted;
    this.#ending.abort(new Pause("runner_lost", `The run has left its place ${this.link.where}. Resume to go on.`));
    clearInterval(this.#timer);
    this.#keeper.stdin.end();
    if (wasLive && this.folder) await within(END_MS, this.#keeper.code);
    await this.#hangUp();
  }

  #beat(): void {
    if (this.folder && ++this.#unanswered > 2 * PATIENCE_BEATS) this.lose("it stopped answering");
    else this.#keeper.stdin.write("\n");
  }

  async #hangUp(): Promise<void> {
    clearInterval(this.#timer);
    this.#keeper.close();
    await this.link.close();
  }
}

async function readAnswer(stdout: Readable): Promise<string> {
  const chunks: Buffer[] = [];
  let bytes = 0;
  for await (const chunk of stdout as AsyncIterable<Buffer>)
    if ((bytes += chunk.length) <= ANSWER_BYTES) chunks.push(chunk);
  return Buffer.concat(chunks).toString();
}
