import { Brain, Cpu, SlidersHorizontal } from "lucide-react";
import { useState, type ReactNode } from "react";
import { chosenValue, isEffort, type AgentOption } from "../../engine/contract/offers.ts";
import type { Settings } from "../../engine/contract/settings.ts";
import type { Model } from "../../engine/contract/values.ts";
import { capitalized } from "../../engine/contract/wording.ts";
import { Choice } from "../ui/choice.tsx";
import { focusOnMount } from "../ui/keys.tsx";

/** Leaves the choice to the agent. */
const UNCHOSEN = "";
/** No model's name begins with a space. */
const OTHER_MODEL = " other";

export type Chosen = Pick<Settings, "effort" | "options">;

interface ModelChoiceProps {
  models: Model[];
  model: string | undefined;
  onChange: (model: string) => void;
}

/** An agent's models are known only once it has run, so a name can also be typed. An empty one is the default. */
export function ModelChoice({ models, model = UNCHOSEN, onChange }: ModelChoiceProps): ReactNode {
  const known = [
    { value: UNCHOSEN, label: "Default model" },
    ...models.map(({ id, name }) => ({ value: id, label: name })),
  ];
  const [askedToType, setAskedToType] = useState(false);
  const isTyped = askedToType || !known.some(({ value }) => value === model);
  function choose(value: string): void {
    setAskedToType(value === OTHER_MODEL);
    onChange(value === OTHER_MODEL ? UNCHOSEN : value);
  }
  return (
    <>
      <Choice
        label="Model"
        icon={Cpu}
        value={isTyped ? OTHER_MODEL : model}
        options={[...known, { value: OTHER_MODEL, label: "Another model" }]}
        onChange={choose}
      />
      {isTyped && (
        <input
          ref={askedToType ? focusOnMount : undefined}
          className="input mono model"
          aria-label="Model name"
          placeholder="model name"
          value={model}
          onChange={(event) => onChange(event.target.value)}
        />
      )}
    </>
  );
}

interface OptionChoiceProps {
  option: AgentOption;
  chosen: Chosen;
  /** Gets only the key that changes. An empty effort is the agent's own. */
  onChange: (chosen: Chosen) => void;
}

/** One of the options that the agent offers. */
export function OptionChoice({ option, chosen, onChange }: OptionChoiceProps): ReactNode {
  const labelOf = (name: string): string => (isEffort(option) ? `${name} effort` : `${option.name}: ${name}`);
  function choose(value: string): void {
    const { [option.id]: _former, ...others } = chosen.options ?? {};
    onChange(
      isEffort(option)
        ? { effort: value }
        : { options: value === UNCHOSEN ? others : { ...others, [option.id]: value } },
    );
  }
  const values = option.values.filter(({ value }) => value !== "default");
  const value = chosenValue(chosen, { ...option, values }) ?? UNCHOSEN;
  return (
    <Choice
      label={isEffort(option) ? "Effort" : option.name}
      icon={isEffort(option) ? Brain : SlidersHorizontal}
      value={value}
      options={[
        { value: UNCHOSEN, label: labelOf("Default") },
        ...values.map(({ value: each, name }) => ({ value: each, label: labelOf(capitalized(name)) })),
      ]}
      onChange={choose}
    />
  );
}
