import { methods, type SessionUpdate } from "@agentclientprotocol/sdk";
import { randomUUID } from "node:crypto";
import type { Run } from "../contract/run.ts";
import type { Seam } from "../contract/seam.ts";
import { changeAsCall } from "./changes.ts";
import type { Editor } from "./ports.ts";
import { standingOf, subjectOf, type Subject } from "./standing.ts";
import { remark } from "./transcript.ts";

/** What the editor shows of one session, and so what its user can have said yes to. */
export class View {
  /** The key of the subject that was last shown whole. */
  shown: string | undefined;
  readonly #sessionId: string;
  readonly #editor: Editor;
  readonly #seam: Seam;
  readonly #root: string;
  /** By kind of update, the last list that was sent. */
  readonly #lists = new Map<string, string>();
  #isClosed = false;

  constructor(sessionId: string, editor: Editor, seam: Seam, root: string) {
    this.#sessionId = sessionId;
    this.#editor = editor;
    this.#seam = seam;
    this.#root = root;
  }

  async send(updates: SessionUpdate[]): Promise<void> {
    for (const update of updates) {
      if (this.#isClosed) return;
      await this.#editor.client.notify(methods.client.session.update, { sessionId: this.#sessionId, update });
    }
  }

  /** Nothing is sent after this. */
  close(): void {
    this.#isClosed = true;
  }

  /** For an update that replaces the last of its kind. */
  async sendIfNew(update: SessionUpdate): Promise<void> {
    const text = JSON.stringify(update);
    if (this.#lists.get(update.sessionUpdate) === text) return;
    this.#lists.set(update.sessionUpdate, text);
    await this.send([update]);
  }

  say(markdown: string): Promise<void> {
    return this.send([remark(randomUUID(), markdown)]);
  }

  async showStanding(run: Run, saysWhy: boolean): Promise<void> {
    this.shown = (await this.#sendStanding(run, saysWhy)).key;
  }

  /** It doesn't count as shown. A client may load a session only to send a prompt that it has already, and hide the replay. */
  async replayStanding(run: Run): Promise<void> {
    await this.#sendStanding(run, false);
  }

  async showDiff(run: Run): Promise<void> {
    const updates = await changeAsCall(this.#seam, run, await this.#seam.call("diff", { run: run.id }), this.#root);
    await (updates.length > 0 ? this.send(updates) : this.say(`${run.id} changes nothing so far.`));
  }

  async #sendStanding(run: Run, saysWhy: boolean): Promise<Subject> {
    const subject = await subjectOf(this.#seam, run);
    await this.send(await standingOf(this.#seam, run, subject, { root: this.#root, saysWhy }));
    return subject;
  }
}
