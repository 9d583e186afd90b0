import { useQuery } from "@tanstack/react-query";
import type { ReactNode } from "react";
import { taskOfDraft, type Task } from "../../engine/contract/draft.ts";
import type { Run } from "../../engine/contract/run.ts";
import { seam } from "../connection/bridge.ts";
import { useOperation } from "../connection/queries.ts";
import { Loaded } from "../ui/states.tsx";
import { TaskForm } from "./task-form.tsx";

const BLANK: Task = { prompt: "", images: [], overrides: {} };

export function NewTaskScreen(): ReactNode {
  return <TaskScreen task={BLANK} />;
}

export function DraftScreen({ run }: { run: Run }): ReactNode {
  const query = useQuery({
    queryKey: ["draft", run.uuid, run.seq],
    queryFn: () => taskOf(run),
    staleTime: Infinity,
  });
  return (
    <Loaded query={query} what="the draft">
      {(task) => <TaskScreen task={task} draft={run} />}
    </Loaded>
  );
}

function TaskScreen({ task, draft }: { task: Task; draft?: Run }): ReactNode {
  return (
    <Loaded query={useOperation("project", {})} what="the project">
      {(project) => <TaskForm project={project} initial={task} draft={draft} />}
    </Loaded>
  );
}

async function taskOf(draft: Run): Promise<Task> {
  const { overrides, ...task } = await taskOfDraft(seam, draft);
  // The form would otherwise fill in the project's default folder.
  return { ...task, overrides: { ...overrides, folder: overrides.folder ?? "" } };
}
