import { useQuery } from "@tanstack/react-query";
import type { ReactNode } from "react";
import { DIRECT } from "../../engine/contract/agents.ts";
import type { Run } from "../../engine/contract/run.ts";
import { readImage, readText } from "../connection/attachments.ts";
import { useOperation } from "../connection/queries.ts";
import { Loaded } from "../ui/states.tsx";
import { TaskForm, type Task } from "./task-form.tsx";

const BLANK: Task = { prompt: "", images: [], overrides: {} };

export function NewTaskScreen(): ReactNode {
  return <TaskScreen task={BLANK} />;
}

export function DraftScreen({ run }: { run: Run }): ReactNode {
  const query = useQuery({ queryKey: ["draft", run.uuid, run.seq], queryFn: () => taskOf(run), staleTime: Infinity });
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

async function taskOf({ id, prompt, prompt_file, images, settings }: Run): Promise<Task> {
  const { setup: _setup, copy: _copy, shell: _shell, instructions: _instructions, ...overrides } = settings;
  return {
    prompt: prompt_file ? await readText(id, prompt_file) : prompt,
    images: await Promise.all(images.map((image) => readImage(id, image))),
    // A run with no profile uses its own login, where a task that names none gets the default.
    overrides: { ...overrides, profile: overrides.profile ?? DIRECT, folder: overrides.folder ?? "" },
  };
}
