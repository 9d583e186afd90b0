import { keepPreviousData, useQuery } from "@tanstack/react-query";
import type { ReactNode } from "react";
import type { Run } from "../../engine/contract/run.ts";
import { useOperation } from "../connection/queries.ts";
import { Loaded } from "../ui/states.tsx";
import { TaskForm } from "./task-form.tsx";
import { BLANK_TASK, draftQuery, type TaskValues } from "./task-values.ts";

export function NewTaskScreen(): ReactNode {
  return <TaskScreen stored={BLANK_TASK} />;
}

export function DraftScreen({ run }: { run: Run }): ReactNode {
  // The form stays while a newer version loads, since the user may be typing in it.
  return (
    <Loaded query={useQuery({ ...draftQuery(run), placeholderData: keepPreviousData })} what="the draft">
      {({ draft, values }) => <TaskScreen stored={values} draft={draft} />}
    </Loaded>
  );
}

function TaskScreen({ stored, draft }: { stored: TaskValues; draft?: Run }): ReactNode {
  return (
    <Loaded query={useOperation("project", {})} what="the project">
      {(project) => <TaskForm project={project} stored={stored} draft={draft} />}
    </Loaded>
  );
}
