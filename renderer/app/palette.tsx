import { ChevronRight } from "lucide-react";
import { useState, type ReactNode } from "react";
import { groupRuns } from "../../engine/contract/groups.ts";
import { describeStatus } from "../../engine/contract/status.ts";
import { useAgentNames } from "../connection/queries.ts";
import { wordsFor } from "../sidebar/run-words.ts";
import { useCommand, useCommands } from "../state/commands.ts";
import { navigate } from "../state/route.ts";
import { useFeed } from "../state/runs.ts";
import { Keys } from "../ui/keys.tsx";
import { StatusMark } from "../ui/marks.tsx";
import { Picker, type Pick } from "../ui/picker.tsx";

export function Palette(): ReactNode {
  // The list is fixed when it opens, so that nothing moves under the user's Enter.
  const [picks, setPicks] = useState<Pick[]>();
  const nameOf = useAgentNames();
  useCommand("palette", "Command palette", () => setPicks([...commandPicks(), ...runPicks(nameOf)]));
  return (
    picks && (
      <Picker
        title="Command palette"
        placeholder="Type a command, or find a run"
        picks={picks}
        onClose={() => setPicks(undefined)}
      />
    )
  );
}

function commandPicks(): Pick[] {
  const picks = Object.entries(useCommands.getState()).flatMap(([id, command]) => {
    if (!command?.label || id === "palette") return [];
    const run = (): void => {
      // If it was withdrawn meanwhile, what now has its id is not what the user saw.
      if (useCommands.getState()[id] === command) command.run();
    };
    return { id, label: command.label, run, icon: <ChevronRight className="dim" />, detail: <Keys command={id} /> };
  });
  // The first is chosen by a bare Enter, so it must be harmless.
  return picks.toSorted(
    (first, second) =>
      Number(second.id === "new_task") - Number(first.id === "new_task") || first.label.localeCompare(second.label),
  );
}

function runPicks(nameOf: (agent: string) => string): Pick[] {
  const runs = groupRuns(useFeed.getState().runs.values(), () => true).flatMap((group) => group.runs);
  return runs.map((run) => ({
    id: run.id,
    label: `${run.id} · ${run.title}`,
    words: wordsFor(run, nameOf(run.agent)),
    icon: <StatusMark run={run} />,
    detail: <small className="dim clip">{describeStatus(run)}</small>,
    run: () => navigate({ screen: "run", run: run.id }),
  }));
}
