import { Bot, Cpu, KeyRound } from "lucide-react";
import { useState, type ReactNode } from "react";
import { DIRECT } from "../../engine/contract/agents.ts";
import type { AgentInfo, Entrant, ProjectInfo } from "../../engine/contract/operations.ts";
import { Limitations } from "../agents/limitations.tsx";
import { useOperation } from "../connection/queries.ts";
import { Choice } from "../ui/choice.tsx";
import { focusOnMount } from "../ui/keys.tsx";
import { agentOptions } from "./options.ts";

const DEFAULT_MODEL = "";
/** No model's name begins with a space. */
const OTHER_MODEL = " other";

interface EntrantChoicesProps {
  project: ProjectInfo;
  entrant: Entrant;
  /** Gets all three keys, since another agent can't keep the model or the profile. */
  onChange: (entrant: Entrant) => void;
}

/** Who does a task: an agent, its model and, if the user has any for it, its profile. */
export function EntrantChoices({ project, entrant, onChange }: EntrantChoicesProps): ReactNode {
  const { agent: id = project.defaults.agent, profile, model } = entrant;
  const agent = project.agents.find((known) => known.id === id);
  const profiles = (useOperation("profiles", {}).data ?? []).filter((saved) => (saved.agent ?? id) === id);
  const usual = agent?.scripted ? undefined : profiles.find(({ name }) => name === project.defaults.profile)?.name;
  const shownProfile = profile ?? usual ?? DIRECT;
  return (
    <>
      <Choice
        label="Agent"
        icon={Bot}
        value={id ?? ""}
        options={agentOptions(project.agents)}
        onChange={(next) => onChange({ agent: next, profile: undefined, model: undefined })}
      />
      <ModelChoice
        key={id}
        agent={agent}
        model={model}
        onChange={(next) => onChange({ agent: id, profile, model: next })}
      />
      {(profiles.length > 0 || shownProfile !== DIRECT) && (
        <Choice
          label="Profile"
          icon={KeyRound}
          value={shownProfile}
          options={[
            { value: DIRECT, label: "Own login", hint: "The agent signs in as it does in your terminal." },
            ...profiles.map(({ name, base_url }) => ({ value: name, label: name, hint: base_url })),
          ]}
          onChange={(next) => onChange({ agent: id, profile: next, model })}
        />
      )}
      {agent && <Limitations agent={agent} />}
    </>
  );
}

interface ModelChoiceProps {
  agent: AgentInfo | undefined;
  model: string | undefined;
  onChange: (model: string | undefined) => void;
}

/** An agent's models are known only once it has run, so a name can also be typed. */
function ModelChoice({ agent, model = DEFAULT_MODEL, onChange }: ModelChoiceProps): ReactNode {
  const known = [
    { value: DEFAULT_MODEL, label: "Default model" },
    ...(agent?.models ?? []).map(({ id, name }) => ({ value: id, label: name })),
  ];
  const [askedToType, setAskedToType] = useState(false);
  const isTyped = askedToType || !known.some(({ value }) => value === model);
  function choose(value: string): void {
    setAskedToType(value === OTHER_MODEL);
    onChange(value.trim() === value && value ? value : undefined);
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
