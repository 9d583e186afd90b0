import { GitBranch } from "lucide-react";
import type { ReactNode } from "react";
import type { Overrides, ProjectInfo } from "../../engine/contract/operations.ts";
import { compareRuns, isQuestion, type Run } from "../../engine/contract/run.ts";
import { revealHidden } from "../../engine/contract/wording.ts";
import { useFeed } from "../state/runs.ts";
import { Choice } from "../ui/choice.tsx";
import { branchOptions } from "./options.ts";

interface BaseChoiceProps {
  project: ProjectInfo;
  settings: Pick<Overrides, "base" | "stacked_on">;
  draft: Run | undefined;
  onChange: (more: Overrides) => void;
}

/** The branch to begin from, or an open run to stack on. A run is named by its branch, since another could have its id for a name. */
export function BaseChoice({
  project,
  settings: { base = "", stacked_on },
  draft,
  onChange,
}: BaseChoiceProps): ReactNode {
  const runs = useFeed((feed) => feed.runs);
  const canBeBelow = (run: Run): boolean =>
    run.id === stacked_on ||
    (run.status !== "done" &&
      run.branch !== null &&
      !run.parent &&
      !isQuestion(run) &&
      run.task < (draft?.task ?? Infinity));
  const below = [...runs.values()].filter(canBeBelow).toSorted((first, second) => compareRuns(second, first));
  const valueOf = ({ id, branch }: Run): string => branch ?? id;
  const current = below.find(({ id }) => id === stacked_on);
  return (
    <Choice
      label="Base branch"
      icon={GitBranch}
      value={current ? valueOf(current) : base}
      options={[
        ...branchOptions(project),
        ...below.map((run) => ({ value: valueOf(run), label: `On top of ${run.id}`, hint: revealHidden(run.title) })),
      ]}
      onChange={(chosen) => onChange({ base: chosen, stacked_on: undefined })}
    />
  );
}
