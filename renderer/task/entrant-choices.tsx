import { Bot, KeyRound } from "lucide-react";
import type { ReactNode } from "react";
import { DIRECT, type Profile } from "../../engine/contract/agents.ts";
import { isEffort } from "../../engine/contract/offers.ts";
import type { Entrant, ProjectInfo } from "../../engine/contract/operations.ts";
import { Limitations } from "../agents/limitations.tsx";
import { useOperation } from "../connection/queries.ts";
import { Choice } from "../ui/choice.tsx";
import { ModelChoice, OptionChoice } from "./agent-controls.tsx";
import { agentOptions } from "./options.ts";

const NOTHING_CHOSEN = { profile: undefined, model: undefined, effort: undefined, options: undefined };

interface EntrantChoicesProps {
  project: ProjectInfo;
  entrant: Entrant;
  /** Gets the keys that change. Another agent changes them all. */
  onChange: (more: Entrant) => void;
}

/** The user's profiles that suit an entrant's agent, and the one that it will use. */
export function useProfiles(
  { defaults, agents }: ProjectInfo,
  { agent: id = defaults.agent, profile }: Entrant,
): { profiles: Profile[]; chosen: string } {
  const profiles = (useOperation("profiles", {}).data ?? []).filter((saved) => (saved.agent ?? id) === id);
  const isScripted = agents.some((agent) => agent.id === id && agent.scripted);
  const usual = isScripted ? undefined : profiles.find(({ name }) => name === defaults.profile)?.name;
  return { profiles, chosen: profile ?? usual ?? DIRECT };
}

/** Who does a task: an agent, its model and effort and, if the user has any for it, its profile. */
export function EntrantChoices({ project, entrant, onChange }: EntrantChoicesProps): ReactNode {
  const { agent: id = project.defaults.agent } = entrant;
  const agent = project.agents.find((known) => known.id === id);
  const { profiles, chosen } = useProfiles(project, entrant);
  const effort = agent?.options?.find(isEffort);
  const change = (more: Entrant): void => onChange({ agent: id, ...more });
  return (
    <>
      <Choice
        label="Agent"
        icon={Bot}
        value={id ?? ""}
        options={agentOptions(project.agents)}
        onChange={(next) => change({ agent: next, ...NOTHING_CHOSEN })}
      />
      <ModelChoice
        key={id}
        models={agent?.models ?? []}
        model={entrant.model}
        onChange={(model) => change({ model })}
      />
      {effort && <OptionChoice option={effort} chosen={entrant} onChange={change} />}
      {(profiles.length > 0 || chosen !== DIRECT) && (
        <Choice
          label="Profile"
          icon={KeyRound}
          value={chosen}
          options={[
            { value: DIRECT, label: "Own login", hint: "The agent signs in as it does in your terminal." },
            ...profiles.map(({ name, base_url }) => ({ value: name, label: name, hint: base_url })),
          ]}
          onChange={(profile) => change({ profile })}
        />
      )}
      {agent && <Limitations agent={agent} />}
    </>
  );
}
