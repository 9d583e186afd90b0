import type { PromptResponse, SessionUpdate } from "@agentclientprotocol/sdk/unstable";
import { z } from "zod";
import { valueAt, valuesAt, type AgentEntry } from "./registry.ts";

/** What an agent hasn't reported is missing. */
export type Tokens = Partial<Record<(typeof PARTS)[number], number>>;

const PARTS = ["input_tokens", "output_tokens", "total_tokens"] as const;

const Reported = z.object({ inputTokens: z.number(), outputTokens: z.number(), totalTokens: z.number() }).partial();

/** Works out what a conversation's requests used, from wherever the agent's entry says that it tells. */
export class TokenMeter {
  readonly #fields: NonNullable<AgentEntry["tokens"]>;
  #counted: Tokens = {};
  #beforeTurn: Tokens = {};
  #runningTotal: Tokens = {};

  constructor(entry: AgentEntry) {
    this.#fields = entry.tokens ?? {};
  }

  /** For a conversation that was reopened: what the log already has of it. */
  startFrom(counted: Tokens): void {
    this.#counted = this.#beforeTurn = counted;
  }

  startTurn(): void {
    this.#beforeTurn = this.#counted;
  }

  inUpdate(update: SessionUpdate): Tokens | undefined {
    return this.#count(tokensIn(valueAt(update, this.#fields.in_updates)));
  }

  /** @param notification One that is no part of ACP. */
  hear(notification: object): void {
    const { running_total: source } = this.#fields;
    if (!source || valueAt(notification, "method") !== source.method) return;
    const rows = valuesAt(notification, source.field).map((row) => {
      const tokens = tokensIn(row);
      const parts = source.total_of.map((key) => Number(valueAt(row, key)) || 0);
      return { ...tokens, total_tokens: parts.reduce((sum, part) => sum + part, 0) };
    });
    if (rows.length > 0) this.#runningTotal = addTokens(rows);
  }

  /** What the turn used beyond what was counted already, so it can be called again when more is known. */
  atEndOfTurn(response: PromptResponse | undefined): Tokens | undefined {
    const { in_updates, unreliable, by_model } = this.#fields;
    if (in_updates || unreliable) return undefined;
    const sources = [
      tokensIn(response?.usage),
      addTokens(valuesAt(response, by_model).map(tokensIn)),
      beyond(this.#runningTotal, this.#beforeTurn),
    ];
    // Each source leaves something out at times, so the largest is the truest.
    const used = sources.reduce((most, tokens) => (sizeOf(tokens) > sizeOf(most) ? tokens : most));
    return this.#count(beyond(used, beyond(this.#counted, this.#beforeTurn)));
  }

  #count(tokens: Tokens): Tokens | undefined {
    // No request takes no tokens: zeros are an agent's way of saying that it doesn't know.
    if (sizeOf(tokens) === 0) return undefined;
    this.#counted = addTokens([this.#counted, tokens]);
    return tokens;
  }
}

export function addTokens(all: readonly Tokens[]): Tokens {
  const sum: Tokens = {};
  for (const tokens of all) {
    for (const part of PARTS) if (tokens[part] !== undefined) sum[part] = (sum[part] ?? 0) + tokens[part];
  }
  return sum;
}

function beyond(tokens: Tokens, less: Tokens): Tokens {
  const rest: Tokens = {};
  for (const part of PARTS) if (tokens[part] !== undefined) rest[part] = Math.max(0, tokens[part] - (less[part] ?? 0));
  return rest;
}

function tokensIn(usage: unknown): Tokens {
  if (!usage) return {};
  const { inputTokens: input, outputTokens: output, totalTokens: total } = Reported.safeParse(usage).data ?? {};
  // A budget looks only at the total.
  const sum = input !== undefined && output !== undefined ? input + output : undefined;
  return { input_tokens: input, output_tokens: output, total_tokens: total ?? sum };
}

function sizeOf({ input_tokens = 0, output_tokens = 0, total_tokens = 0 }: Tokens): number {
  return Math.max(total_tokens, input_tokens + output_tokens);
}
