import { CircleDot, X } from "lucide-react";
import { useState, type ReactNode } from "react";
import type { Topic } from "../../engine/contract/forge.ts";
import type { Overrides, ProjectInfo } from "../../engine/contract/operations.ts";
import type { Land } from "../../engine/contract/settings.ts";
import { revealHidden } from "../../engine/contract/wording.ts";
import { topicName } from "../forge/topics.ts";
import { save, useSaved } from "../state/saved.ts";
import { Button, IconButton } from "../ui/button.tsx";
import { Choice, type Option } from "../ui/choice.tsx";
import { LAND_OPTIONS } from "./options.ts";
import { landOf } from "./task-values.ts";
import { TOPIC_ICONS, TopicPicker } from "./topic-picker.tsx";

/** A task on a pull request always pushes to that. */
const PUSH_OPTIONS: Option<Land>[] = [
  { value: "pull_request", label: "Push to it, and follow it", hint: "The agent fixes what CI and reviews find" },
  { value: "merge", label: "Push to it, and end the run" },
];

interface ForgeFieldsProps {
  project: ProjectInfo;
  overrides: Overrides;
  onChange: (more: Overrides) => void;
}

/** The issue or the pull request that a task begins from, and how it lands. */
export function ForgeFields({ project, overrides, onChange }: ForgeFieldsProps): ReactNode {
  const { issue, pr, all_comments = false } = overrides;
  const named = issue ?? pr;
  const kind = issue ? "issue" : "pull_request";
  const land = landOf(overrides) ?? project.defaults.land ?? "merge";
  const [isPicking, setPicking] = useState(false);
  const [title, setTitle] = useSaved(`topic/${named}`, "");
  // A draft from elsewhere, or the user's config, may have set these all the same.
  if (!project.forge && !named && land === "merge") return null;

  function pick(picked: Topic["kind"], address: string, words?: string): void {
    save(`topic/${address}`, words);
    // A pull request has its own base and its own commits.
    onChange(picked === "issue" ? { issue: address } : { pr: address, base: undefined, with_changes: undefined });
  }
  function leaveOut(): void {
    setTitle(undefined);
    onChange({ issue: undefined, pr: undefined, all_comments: undefined });
  }
  return (
    <>
      {(project.forge ?? named) && (
        <div className="task-option">
          <h2>Work on</h2>
          <div className="origin row wrap">
            {named ? (
              <>
                <span className="topic row" title={revealHidden(named)}>
                  {TOPIC_ICONS[kind]}
                  <span className="clip">
                    {topicName(kind, named)} {title && <span className="dim">{revealHidden(title)}</span>}
                  </span>
                  <IconButton icon={X} label={`Leave the ${issue ? "issue" : "pull request"} out`} onClick={leaveOut} />
                </span>
                <label
                  className="row"
                  title="Otherwise the agent gets only the comments of those who may write to the repository."
                >
                  <input
                    type="checkbox"
                    checked={all_comments}
                    onChange={({ target }) => onChange({ all_comments: target.checked || undefined })}
                  />
                  With strangers' comments
                </label>
              </>
            ) : (
              <Button look="quiet" icon={CircleDot} onClick={() => setPicking(true)}>
                An issue or a pull request
              </Button>
            )}
          </div>
        </div>
      )}
      <div className="task-option">
        <h2>When done</h2>
        <div className="row">
          <Choice
            look="plain"
            label="When done"
            value={land}
            options={pr ? PUSH_OPTIONS : LAND_OPTIONS}
            onChange={(next) => onChange({ land: next })}
          />
        </div>
      </div>
      {isPicking && project.forge && (
        <TopicPicker repository={project.forge.repository} onPick={pick} onClose={() => setPicking(false)} />
      )}
    </>
  );
}
