import { systemCode } from "../engine/contract/errors.ts";
import { EXIT } from "./exit-codes.ts";

export interface SignalHandlers {
  /** Ctrl-C. */
  interrupt(): void;
  /** SIGTERM, SIGHUP, or output that can no longer be written. */
  terminate(): void;
}

/** The ways in which a command is told to stop. No signal ends the process before the host has closed. */
export class Signals {
  /** Resolves when a command with no handlers of its own should be given up. */
  readonly abandoned: Promise<void>;
  #handlers: SignalHandlers | undefined;

  constructor() {
    this.abandoned = new Promise((resolve) => {
      const route = (name: keyof SignalHandlers, exitCode: number): void => {
        if (this.#handlers) return this.#handlers[name]();
        process.exitCode ??= exitCode;
        resolve();
      };
      process.on("SIGINT", () => route("interrupt", EXIT.cancelled));
      process.on("SIGTERM", () => route("terminate", EXIT.failed));
      process.on("SIGHUP", () => route("terminate", EXIT.failed));
      // A reader that has seen enough, as `head` has, is no failure.
      process.stdout.on("error", (error) =>
        route("terminate", systemCode(error) === "EPIPE" ? EXIT.done : EXIT.failed),
      );
      process.stderr.on("error", () => {});
    });
  }

  /** From now on the command ends by itself, after the handlers have run. They may be called more than once. */
  handle(handlers: SignalHandlers): void {
    this.#handlers = handlers;
  }
}
