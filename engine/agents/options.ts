import { z } from "zod";
import { VibeError } from "../contract/errors.ts";
import { isEffort, valueIn, type AgentOption } from "../contract/offers.ts";
import type { Settings } from "../contract/settings.ts";
import type { Model } from "../contract/values.ts";
import { listNames } from "../contract/wording.ts";
import { Refusal } from "./refusal.ts";
import type { AgentEntry } from "./registry.ts";

const NAMED_VALUES = 30;

const Value = z.object({ value: z.string(), name: z.string() });
const Select = z.object({
  id: z.string(),
  name: z.string(),
  category: z.string().nullish(),
  currentValue: z.string(),
  options: z.array(z.union([Value, z.object({ options: z.array(Value) })])),
});
const Listed = z.object({ configOptions: z.array(z.unknown()) });
const LegacyModels = z.object({
  models: z.object({
    currentModelId: z.string(),
    availableModels: z.array(z.object({ modelId: z.string(), name: z.string() })),
  }),
});

/** @param what Names the request in an error. */
type Send = (what: string, method: string, params: object) => Promise<unknown>;

/** A conversation's choices: its model, its effort, and whatever else the agent offers. The mode is the policy's. */
export class Options {
  readonly #entry: AgentEntry;
  readonly #send: Send;
  #all: AgentOption[] = [];
  /** Of an agent that predates config options. */
  #legacyModel: AgentOption | undefined;

  constructor(entry: AgentEntry, send: Send) {
    this.#entry = entry;
    this.#send = send;
  }

  get model(): string | undefined {
    return this.#modelOption?.current;
  }

  get models(): Model[] | undefined {
    return this.#modelOption?.values.map(({ value, name }) => ({ id: value, name }));
  }

  /** Those that a person may set, beside the model. */
  get offered(): AgentOption[] {
    const { hidden_options: hidden = [] } = this.#entry.acp;
    return this.#all.filter(({ id, category }) => category !== "model" && category !== "mode" && !hidden.includes(id));
  }

  get #modelOption(): AgentOption | undefined {
    return this.#all.find(({ category }) => category === "model") ?? this.#legacyModel;
  }

  /** @param message A reply or an update, which may hold the whole list. */
  take(message: unknown): void {
    this.#all = Listed.safeParse(message).data?.configOptions.flatMap(optionOf) ?? this.#all;
    const legacy = LegacyModels.safeParse(message).data?.models;
    if (!legacy) return;
    const values = legacy.availableModels.map(({ modelId, name }) => ({ value: modelId, name }));
    this.#legacyModel = { id: "model", name: "Model", category: "model", current: legacy.currentModelId, values };
  }

  /** @param wanted A model's id or name. */
  async chooseModel(wanted: string): Promise<void> {
    const option = this.#modelOption;
    const value = option && valueIn(option, wanted);
    if (!option || value === undefined)
      throw new VibeError("invalid_input", `${this.#entry.name} has no model "${wanted}". ${offerOf(option)}`);
    await this.#set(option, value);
  }

  /** Call it after `chooseModel`, since the choices depend on the model. Gives a sentence on each that can't be made. */
  async choose({ effort, options = {} }: Pick<Settings, "effort" | "options">): Promise<string[]> {
    const wishes = Object.entries(options).map(([id, wanted]) => ({
      what: `option "${id}"`,
      wanted,
      is: (option: AgentOption) => option.id === id,
    }));
    if (effort) wishes.push({ what: "effort", wanted: effort, is: isEffort });
    const problems: string[] = [];
    for (const { what, wanted, is } of wishes) {
      const option = this.offered.find(is);
      const value = option && valueIn(option, wanted);
      const ignored = `The ${what} "${wanted}" is ignored.`;
      if (!option)
        problems.push(`${ignored} ${this.#entry.name} has no such choice${this.model ? ` for ${this.model}` : ""}.`);
      else if (value === undefined) problems.push(`${ignored} ${offerOf(option)}`);
      else if (value !== option.current) {
        await this.#set(option, value).catch((error: unknown) => {
          if (!(error instanceof Refusal) || error.kind !== "other") throw error;
          problems.push(`${ignored} ${error.message}`);
        });
      }
    }
    return problems;
  }

  async #set(option: AgentOption, value: string): Promise<void> {
    const what = `the choice of ${option.name.toLowerCase()}`;
    const reply = await (option === this.#legacyModel
      ? this.#send(what, "session/set_model", { modelId: value })
      : this.#send(what, "session/set_config_option", { configId: option.id, value }));
    option.current = value;
    this.take(reply);
  }
}

function optionOf(listed: unknown): AgentOption | [] {
  const option = Select.safeParse(listed).data;
  if (!option) return [];
  const { id, name, category = null, currentValue: current, options } = option;
  return {
    id,
    name,
    category,
    current,
    values: options.flatMap((choice) => ("value" in choice ? choice : choice.options)),
  };
}

function offerOf(option: AgentOption | undefined): string {
  return option
    ? `It offers ${listNames(
        option.values.map(({ value }) => value),
        NAMED_VALUES,
      )}.`
    : "It offers no choice.";
}
