import { VibeError } from "./errors.ts";

/** What an operation's row says of who may call it and how. Every transport obeys it. */
export interface Access {
  writes: boolean;
  /** For a call that only a person may make, completes "An agent can't …". */
  barredToAgents?: (input: Record<string, unknown>) => string | false;
}

export const READS: Access = { writes: false };

/** It changes something, or starts a program. */
export const WRITES: Access = { writes: true };

/** @param when Tells the calls that decide something from those that don't. */
export function decides(what: string, when: (input: Record<string, unknown>) => boolean = () => true): Access {
  return { writes: true, barredToAgents: (input) => when(input) && what };
}

export function refuseAgent({ barredToAgents }: Access, input: object): void {
  const what = barredToAgents?.(input as Record<string, unknown>);
  if (what)
    throw new VibeError(
      "forbidden",
      `An agent can't ${what} (VIBE_RUN is set). Ask the user to decide. If you are the user, do it outside the run's shell.`,
    );
}
