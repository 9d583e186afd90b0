import { History, SlidersHorizontal, X } from "lucide-react";
import { useState, type ReactNode } from "react";
import { isEffort } from "../../engine/contract/offers.ts";
import type { AgentInfo, Output, Overrides, ProjectInfo } from "../../engine/contract/operations.ts";
import { count, revealHidden } from "../../engine/contract/wording.ts";
import { seam } from "../connection/bridge.ts";
import { refreshProject, useAction, useAgentNames } from "../connection/queries.ts";
import { save, useSaved } from "../state/saved.ts";
import { Button, IconButton } from "../ui/button.tsx";
import { Picker } from "../ui/picker.tsx";
import { Ago } from "../ui/time.tsx";
import { OptionChoice } from "./agent-controls.tsx";

interface FieldsProps {
  project: ProjectInfo;
  overrides: Overrides;
  onChange: (more: Overrides) => void;
}

/** What a task begins with: the user's uncommitted edits, and a session of the agent's own. */
export function OriginFields({ project, overrides, onChange }: FieldsProps): ReactNode {
  const { with_changes: brings = false, from, session } = overrides;
  const uncommitted = project.notices.find((notice) => notice.uncommitted)?.uncommitted ?? 0;
  const [found, setFound] = useState<Output<"sessions">>();
  const [title, setTitle] = useSaved(`session/${session}`, "");
  const list = useAction(async () => setFound(await seam.call("sessions", {})));
  const nameOf = useAgentNames();
  const picks = found?.sessions.map(({ id, agent, title: words, updated_at }) => ({
    id: `${agent} ${id}`,
    label: revealHidden(words ?? id),
    words: `${words} ${nameOf(agent)} ${id}`,
    detail: (
      <small className="dim fixed">
        {nameOf(agent)}
        {updated_at && (
          <>
            {" "}
            · <Ago at={updated_at} />
          </>
        )}
      </small>
    ),
    run(): void {
      save(`session/${id}`, words ?? id);
      onChange({
        session: id,
        agent,
        ...(agent !== overrides.agent && {
          profile: undefined,
          model: undefined,
          effort: undefined,
          options: undefined,
        }),
      });
    },
  }));
  function leaveOut(): void {
    setTitle(undefined);
    onChange({ session: undefined });
  }
  return (
    <div className="task-option">
      <h2>Begin with</h2>
      <div className="origin row wrap">
        {((uncommitted > 0 && !overrides.pr) || brings) && (
          <label
            className="row"
            title="They become part of the run, and land with it. Your checkout stays as it is until then."
          >
            <input
              type="checkbox"
              checked={brings}
              onChange={({ target }) => onChange({ with_changes: target.checked || undefined })}
            />
            My uncommitted edits <span className="dim">{count(uncommitted, "file")}</span>
          </label>
        )}
        {from && <span className="dim">The conversation of {from}</span>}
        {session && (
          <span className="row session">
            <History className="dim" />
            <span className="clip">{revealHidden(title || session)}</span>
            <IconButton icon={X} label="Leave the session out" onClick={leaveOut} />
          </span>
        )}
        {!from && !session && (
          <Button look="quiet" icon={History} busy={list.pending} onClick={() => list.run()}>
            A session from the agent's own CLI
          </Button>
        )}
      </div>
      {picks && (
        <Picker
          title="Sessions"
          placeholder="Find a session to carry on"
          picks={picks}
          empty={picks.length === 0 ? "No agent lists a session in this project." : undefined}
          notes={found?.problems}
          onClose={() => setFound(undefined)}
        />
      )}
    </div>
  );
}

/** The agent's options beside its model and effort. They are known once it has run, or has been asked. */
export function OptionFields({
  agent,
  overrides,
  onChange,
}: Omit<FieldsProps, "project"> & { agent: AgentInfo }): ReactNode {
  const learn = useAction(() =>
    seam.call("tryAgent", { agent: agent.id, profile: overrides.profile }).then(refreshProject),
  );
  const others = agent.options?.filter((option) => !isEffort(option));
  if (others?.length === 0 || !agent.installed || agent.scripted) return null;
  return (
    <div className="task-option">
      <h2>Options</h2>
      <div className="origin row wrap">
        {others?.map((option) => (
          <OptionChoice key={option.id} option={option} chosen={overrides} onChange={onChange} />
        )) ?? (
          <Button look="quiet" icon={SlidersHorizontal} busy={learn.pending} onClick={() => learn.run()}>
            See the agent's models and options
          </Button>
        )}
      </div>
    </div>
  );
}
