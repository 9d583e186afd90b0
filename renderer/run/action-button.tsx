import type { ComponentProps, ReactNode } from "react";
import type { ActionId, RunAction } from "../../engine/contract/actions.ts";
import type { Run } from "../../engine/contract/run.ts";
import { capitalized } from "../../engine/contract/wording.ts";
import { Button } from "../ui/button.tsx";
import { usePerform, useRunAction } from "./actions.ts";

type ButtonProps = Omit<ComponentProps<typeof Button>, "children"> & {
  run: Run;
  /** In place of the label, which it is given. */
  children?: (label: string) => ReactNode;
};

/** The button for one of a run's actions, or nothing while the run doesn't allow it. */
export function ActionButton({ action: id, ...props }: ButtonProps & { action: ActionId }): ReactNode {
  const action = useRunAction(props.run, id);
  return action && <Offered {...props} action={action} />;
}

function Offered({ run, action, children, ...button }: ButtonProps & { action: RunAction }): ReactNode {
  const perform = usePerform(run, action);
  const { id, label, meaning } = action;
  return (
    <Button
      data-action={id}
      title={capitalized(meaning)}
      busy={perform.pending}
      onClick={() => perform.run()}
      {...button}
    >
      {children ? children(label) : label}
    </Button>
  );
}
