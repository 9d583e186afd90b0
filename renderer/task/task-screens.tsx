import { keepPreviousData, useQuery } from "@tanstack/react-query";
import { useState, type ReactNode } from "react";
import type { Run } from "../../engine/contract/run.ts";
import { useOperation } from "../connection/queries.ts";
import { Loaded } from "../ui/states.tsx";
import { TaskForm, type TaskFormProps } from "./task-form.tsx";
import { BLANK_TASK, draftQuery } from "./task-values.ts";

export function NewTaskScreen(): ReactNode {
  const [opener] = useState(document.activeElement);
  return <TaskScreen stored={BLANK_TASK} opener={opener} />;
}

export function DraftScreen({ run }: { run: Run }): ReactNode {
  const [opener] = useState(document.activeElement);
  // The form stays while a newer version loads, since the user may be typing in it.
  return (
    <Loaded query={useQuery({ ...draftQuery(run), placeholderData: keepPreviousData })} what="the draft">
      {({ draft, values }) => <TaskScreen stored={values} draft={draft} opener={opener} />}
    </Loaded>
  );
}

function TaskScreen(props: Omit<TaskFormProps, "project">): ReactNode {
  return (
    <Loaded query={useOperation("project", {})} what="the project">
      {(project) => <TaskForm project={project} {...props} />}
    </Loaded>
  );
}
