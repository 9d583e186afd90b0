import { Plus, X } from "lucide-react";
import type { ReactNode } from "react";
import { LIMITS } from "../../engine/contract/limits.ts";
import type { Entrant, ProjectInfo } from "../../engine/contract/operations.ts";
import { Button, IconButton } from "../ui/button.tsx";
import { EntrantChoices } from "./entrant-choices.tsx";

interface RivalsProps {
  project: ProjectInfo;
  /** The agent of the task's first run. */
  agent: string | undefined;
  rivals: Entrant[];
  onChange: (rivals: Entrant[]) => void;
}

/** The other entrants of a race. */
export function Rivals({ project, agent, rivals, onChange }: RivalsProps): ReactNode {
  const taken = [agent, ...rivals.map((rival) => rival.agent)];
  const next = project.agents.find(({ id, installed, scripted }) => installed && !scripted && !taken.includes(id));
  return (
    <div className="list-field rivals stack">
      {rivals.map((rival, index) => (
        <fieldset key={index} className="row wrap" aria-label={`Rival ${index + 1}`}>
          <EntrantChoices
            project={project}
            entrant={rival}
            onChange={(own) => onChange(rivals.with(index, { ...rival, ...own }))}
          />
          <span className="grow" />
          <IconButton
            icon={X}
            label={`Remove rival ${index + 1}`}
            onClick={() => onChange(rivals.toSpliced(index, 1))}
          />
        </fieldset>
      ))}
      {taken.length < LIMITS.raceEntrants && (
        <Button look="quiet" icon={Plus} onClick={() => onChange([...rivals, { agent: next?.id ?? agent }])}>
          {rivals.length > 0 ? "Add another" : "Race another agent or model"}
        </Button>
      )}
    </div>
  );
}
