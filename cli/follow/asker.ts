import { VibeError } from "../../engine/contract/errors.ts";
import type { SignalHandlers } from "../signals.ts";
import { printable } from "../terminal/printable.ts";
import { CTRL_C, END_OF_INPUT, type Screen } from "../terminal/screen.ts";
import { red } from "../terminal/style.ts";
import type { Ending } from "./questions.ts";

export interface Question {
  /** Tells one question from another. */
  key: string;
  /** The signal aborts when the question no longer stands. */
  ask: (signal: AbortSignal) => Promise<Ending>;
}

/** Keeps one question open at a time. Events go on arriving while it waits for an answer. */
export class Asker {
  readonly #screen: Screen;
  readonly #handlers: SignalHandlers;
  #open: { key: string; withdraw: AbortController; ended: Promise<void> } | undefined;

  /** @param handlers Keys pressed at a question reach no signal handler, so they are passed on to these. */
  constructor(screen: Screen, handlers: SignalHandlers) {
    this.#screen = screen;
    this.#handlers = handlers;
  }

  /** Stays with the open question while it is among these, and otherwise turns to the first. */
  async askOneOf(questions: Question[]): Promise<void> {
    if (questions.some(({ key }) => key === this.#open?.key)) return;
    this.#open?.withdraw.abort();
    await this.#open?.ended;
    const [question] = questions;
    const withdraw = new AbortController();
    this.#open = question && { key: question.key, withdraw, ended: this.#ask(question, withdraw.signal) };
  }

  async #ask({ ask }: Question, signal: AbortSignal): Promise<void> {
    try {
      const ending = await ask(signal);
      if (ending === CTRL_C) this.#handlers.interrupt();
      if (ending === END_OF_INPUT) this.#handlers.terminate();
    } catch (cause) {
      if (signal.aborted) return;
      const error = VibeError.from(cause);
      this.#screen.lines([red(printable(error.message))]);
      if (error.code !== "already_decided") this.#handlers.terminate();
    }
  }
}
