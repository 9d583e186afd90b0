import type { Envelope, EventOf, RunEvent } from "../events.ts";
import { deliveryOf } from "../parts/published.ts";
import { isSteerable } from "../parts/session.ts";
import { canResume, type Message, type Run } from "../run.ts";
import { isRequest, type MessageKind } from "../values.ts";
import { commandInBrief, count, firstLine } from "../wording.ts";
import { Calls, type Call } from "./calls.ts";
import { describeDecision, noteOf, type Setting } from "./notes.ts";
import { wordsOf, type CallRow, type Row, type RowContent, type SpeechRow } from "./rows.ts";

const LINE_CHARS = 300;

/** Who speaks in each kind of message, and the words that go with it. */
const SPEAKERS: Record<MessageKind, { caption?: string } | { handover: string }> = {
  task: {},
  follow_up: {},
  rejection: { caption: "You requested changes" },
  denial: { caption: "You denied the request" },
  answer: { caption: "You answered" },
  read_only: { handover: "The agent was told to go on without editing" },
  check_failure: { handover: "The failure went back to the agent" },
  conflict: { handover: "The conflicts went to the agent" },
  build: { handover: "The agent was told to build" },
  findings: { handover: "The findings went to the agent" },
  forge_context: { handover: "The agent got the text and the comments from the forge" },
  comments: { handover: "The comments went to the agent" },
  plan_repair: { handover: "The plan can't be run, so the agent was asked to repair it" },
  subtask_context: { handover: "The agent got the whole plan, and what the earlier subtasks did" },
  ci_failure: { handover: "CI failed, and its log went to the agent" },
};

/**
 * Turns a run's events, given in order from any seq, into the rows of its timeline. It keeps only what is under way,
 * so it costs the same at the millionth event as at the first.
 */
export class Timeline {
  readonly #setting: Setting;
  readonly #calls = new Calls();
  readonly #runningRows = new Map<string, CallRow & Row>();
  readonly #unsent = new Map<string, RowContent>();
  /** By approval, what a person was asked to allow. */
  readonly #requests = new Map<string, string>();
  #task: { key: number; version: string } | undefined;
  #nextKey = 0;
  /** The type of the last row, if it is speech. */
  #speech: SpeechRow["type"] | undefined;
  #speaker: SpeechRow["parent"];
  #hasTurnEnded = false;
  #isReviewing = false;
  #isGateAnswered = false;
  /** A yes at the merge gate of a run that is bound for a remote merges nothing. */
  #isBoundForRemote = false;
  /** A take-back has one row, which stands for its checkpoint and for the gate that it withdraws. */
  #isTakingBack = false;
  /** Each try at a full runner ends in a pause. Those that follow this row, with none in between, add nothing to it. */
  #waitForRoom: number | undefined;

  /** @param viewer The interface that shows the rows, as an event's `by` names it. */
  constructor(viewer: string) {
    this.#setting = { viewer, isEnding: false };
  }

  /** Call it first to give only a run's latest events. A reviewer's JSON among them would pass for the builder's words. */
  joinAt(latest: readonly Envelope[], run: Run): void {
    // A phase that was interrupted never finishes, and begins again.
    const [phase = run.phase] = latest.flatMap(({ event }) =>
      event.type === "phase_finished" || event.type === "phase_started" ? event.phase : [],
    );
    this.#isReviewing = phase === "review";
    this.#isBoundForRemote = deliveryOf(run) !== "merge";
  }

  /** The words of the row that is under way, for beside a spinner. */
  get busyWith(): string | undefined {
    const running = this.#runningRows.get(this.#calls.latest?.call ?? "");
    if (running) return wordsOf({ ...running, decision: undefined });
    const isThinking = this.#speech === "thought" && !this.#hasTurnEnded;
    return isThinking ? wordsOf({ type: "thought", text: "", continues: true }) : undefined;
  }

  /** The rows that the event adds or changes. One whose key was given before replaces that row, unless it is speech. */
  add(envelope: Envelope): Row[] {
    const { event } = envelope;
    const call = this.#calls.add(envelope);
    if (event.type === "approval_resolved") return this.#decide(event, call);
    if (call) return [this.#callRow(call)];
    this.#remember(event);
    switch (event.type) {
      case "run_created":
      case "draft_edited":
        return this.#taskRows(event);
      case "turn_started":
        return this.#beginTurn(event.messages);
      case "message_steered":
        return this.#take([event.message]).map((content) =>
          this.#row(content.type === "message" ? { ...content, caption: "Sent during the turn" } : content),
        );
      case "agent_text":
        return [this.#speak(this.#isReviewing ? "reply" : "text", event.text)];
      case "agent_thought":
        return [this.#speak("thought", event.text, event.parent)];
      case "committed":
        return this.#isTakingBack ? [] : this.#note(event);
      case "agent_image":
        return [this.#row({ type: "image", image: event.image })];
      case "review_finished":
        return [this.#row({ ...event, type: "review" })];
      case "paused":
        return this.#pause(event);
      case "interrupted":
      case "run_finished":
        return [...this.#abandon(), ...this.#note(event)];
      // Each of these cuts short the checks or the setup that are under way, and the run goes on.
      case "take_back_started":
        return this.#abandon(["check", "setup"]);
      case "settings_changed":
        return [...((event.checks ?? event.setup) ? this.#abandon(["check", "setup"]) : []), ...this.#note(event)];
      default:
        return this.#note(event);
    }
  }

  /** Keeps what a later row depends on. */
  #remember(event: RunEvent): void {
    if (event.type === "message_queued") this.#unsent.set(event.message, messageRow(event));
    if (event.type === "message_withdrawn") this.#unsent.delete(event.message);
    if (event.type === "message_edited") {
      const before = this.#unsent.get(event.message);
      if (before?.type === "message")
        this.#unsent.set(event.message, { ...before, text: event.text, text_file: event.text_file });
    }
    if (event.type === "phase_started") this.#isReviewing = event.phase === "review";
    if (event.type === "turn_finished") this.#hasTurnEnded = true;
    if (event.type === "work_kept" || event.type === "restored") this.#setting.isEnding = event.type === "work_kept";
    if (event.type === "take_back_started") this.#isTakingBack = true;
    if (["taken_back", "put_back", "take_back_abandoned"].includes(event.type)) this.#isTakingBack = false;
    if (event.type === "run_created" || event.type === "draft_edited")
      this.#isBoundForRemote = event.settings.land === "pull_request";
    if (["pull_request_opened", "pull_request_adopted", "branch_pushed"].includes(event.type))
      this.#isBoundForRemote = true;
    if (event.type === "pull_request_requested") this.#isGateAnswered = true;
    if (event.type === "approval_requested") {
      this.#isGateAnswered = false;
      if (!event.automatic) this.#requests.set(event.approval, commandInBrief(event.command ?? event.title));
    }
  }

  #row<Content extends RowContent>(content: Content): Content & { key: number } {
    this.#speech = undefined;
    return { ...content, key: this.#nextKey++ };
  }

  #abandon(sources?: Call["source"][]): Row[] {
    return this.#calls.abandon(sources).map((abandoned) => this.#callRow(abandoned));
  }

  #note(event: RunEvent): Row[] {
    const note = noteOf(event.type, event, this.#setting);
    return note ? [this.#row({ type: "note", ...note })] : [];
  }

  #pause(event: EventOf<"paused">): Row[] {
    const isForRoom = event.code === "runner_full";
    if (isForRoom && this.#waitForRoom === this.#nextKey - 1) return this.#abandon();
    const rows = [...this.#abandon(), ...this.#note(event)];
    if (isForRoom) this.#waitForRoom = this.#nextKey - 1;
    return rows;
  }

  #taskRows({ prompt, prompt_file, images }: EventOf<"run_created" | "draft_edited">): Row[] {
    const before = this.#task;
    const version = JSON.stringify([prompt, prompt_file, images]);
    if (before?.version === version) return [];
    const content = { type: "message", isTask: true, text: prompt, text_file: prompt_file, images } as const;
    const row = before ? { ...content, caption: "You edited the draft", key: before.key } : this.#row(content);
    this.#task = { key: row.key, version };
    return [row];
  }

  /** A message has its place where the agent got it, and not where it was typed. */
  #beginTurn(ids: string[]): Row[] {
    const contents = this.#take(ids);
    if (this.#isReviewing && this.#speech === "reply") {
      contents.unshift({
        type: "note",
        icon: "warning",
        text: "The verdict could not be read, so it was asked for again",
      });
    }
    this.#speech = undefined;
    this.#hasTurnEnded = false;
    return contents.map((content) => this.#row(content));
  }

  #take(ids: string[]): RowContent[] {
    const contents = ids.flatMap((id) => this.#unsent.get(id) ?? []);
    for (const id of ids) this.#unsent.delete(id);
    return contents;
  }

  #speak(type: SpeechRow["type"], text: string, parent?: string): Row {
    if (this.#speech === type && this.#speaker === parent)
      return { type, text, parent, continues: true, key: this.#nextKey - 1 };
    const row = this.#row({ type, text, parent, continues: false });
    this.#speech = type;
    this.#speaker = parent;
    return row;
  }

  #callRow({ result, ...call }: Call, decision?: string): Row {
    const before = this.#runningRows.get(call.call);
    const content: CallRow = {
      ...call,
      type: "call",
      subject: (call.isCommand ? commandInBrief : firstLine)(call.subject, LINE_CHARS),
      decision: decision ?? before?.decision,
      failure: call.source !== "tool" && call.state !== "expected" && result?.isError ? result.preview : undefined,
    };
    const row = before ? { ...content, key: before.key } : this.#row(content);
    if (row.state === "running") this.#runningRows.set(row.call, row);
    else this.#runningRows.delete(row.call);
    return row;
  }

  /** @param asker The call that asked, if it is still under way. */
  #decide(answer: EventOf<"approval_resolved">, asker: Call | undefined): Row[] {
    const { approval, kind, approved, by, comment } = answer;
    const request = this.#requests.get(approval) ?? "The request";
    this.#requests.delete(approval);
    if (by === "policy" || this.#isTakingBack) return [];
    // Asking for a pull request was the gate's answer, so the approval that follows must not read as a merge.
    if (kind === "merge" && this.#isGateAnswered) return [];
    if (answer.answers && comment) return [this.#row(messageRow({ kind: "answer", text: comment }))];
    const decision = describeDecision(answer, this.#setting);
    if (asker) return [this.#callRow(asker, decision)];
    const gate = kind === "merge" && this.#isBoundForRemote && !answer.merge_here ? "change" : kind;
    const text = isRequest(kind) || kind === "trust" ? `${request} · ${decision}` : `The ${gate} was ${decision}`;
    // The comment of a no goes to the agent, and so has a row of its own.
    const detail = (approved && comment) || undefined;
    return [this.#row({ type: "note", icon: approved ? "passed" : "stopped", text, detail })];
  }
}

/** What a person has told the agent that it hasn't got yet. Each becomes a row when it does. */
export function queuedMessages({ queue }: Run): Message[] {
  return queue.filter((message) => !message.sent && message.kind !== "task" && messageRow(message).type === "message");
}

export function messageInBrief({ text, images = [] }: Pick<Message, "text" | "images">, maxChars?: number): string {
  return firstLine(text, maxChars) || count(images.length, "image");
}

/** What a queued message waits for. */
export function describeQueue(run: Run, { now }: Message): string {
  if (canResume(run)) return "Sent when you resume";
  return now && isSteerable(run) ? "On its way" : "Queued for the next turn";
}

function messageRow({ kind, text, text_file, images }: Omit<Message, "id" | "sent">): RowContent {
  // A kind that a later Vibe added is in no table.
  const speaker = SPEAKERS[kind] ?? {};
  return "handover" in speaker
    ? { type: "handover", summary: speaker.handover, text, text_file }
    : { type: "message", isTask: false, caption: speaker.caption, text, text_file, images };
}
