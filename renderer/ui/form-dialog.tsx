import { Dialog } from "@base-ui/react/dialog";
import { useState, useTransition, type ReactNode, type SyntheticEvent } from "react";
import { messageOf } from "../../engine/contract/errors.ts";
import { Button } from "./button.tsx";
import { Notice } from "./states.tsx";

interface FormDialogProps {
  title: string;
  detail: string;
  /** The label of the button that submits. */
  action: string;
  /** Success closes the dialog. A failure is shown in it, since a toast would be behind it. */
  submit: () => Promise<unknown>;
  canSubmit?: boolean;
  onClose: () => void;
  children: ReactNode;
}

/** A question that needs more than a yes. */
export function FormDialog(props: FormDialogProps): ReactNode {
  const { title, detail, action, submit, canSubmit = true, onClose, children } = props;
  const [problem, setProblem] = useState<string>();
  const [isPending, startTransition] = useTransition();

  function onSubmit(event: SyntheticEvent): void {
    event.preventDefault();
    if (!isPending) startTransition(() => submit().then(onClose, (error: unknown) => setProblem(messageOf(error))));
  }

  return (
    <Dialog.Root open onOpenChange={onClose}>
      <Dialog.Portal>
        <Dialog.Backdrop className="backdrop" />
        <Dialog.Popup className="dialog form-dialog" data-modal>
          <form className="stack" onSubmit={onSubmit}>
            <Dialog.Title>{title}</Dialog.Title>
            <Dialog.Description className="dim verbatim">{detail}</Dialog.Description>
            {children}
            {problem && !isPending && <Notice>{problem}</Notice>}
            <div className="row">
              <span className="grow" />
              <Dialog.Close className="button">Go back</Dialog.Close>
              <Button type="submit" look="primary" disabled={!canSubmit} busy={isPending}>
                {action}
              </Button>
            </div>
          </form>
        </Dialog.Popup>
      </Dialog.Portal>
    </Dialog.Root>
  );
}
