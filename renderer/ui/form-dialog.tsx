import { Dialog } from "@base-ui/react/dialog";
import { useState, type ReactNode, type SyntheticEvent } from "react";
import { messageOf } from "../../engine/contract/errors.ts";
import { useAction } from "../connection/queries.ts";
import { Button } from "./button.tsx";
import { Notice } from "./states.tsx";

interface FormDialogProps {
  title: string;
  detail: string;
  /** The label of the button that submits. */
  action: string;
  /** The label of the button that closes it. */
  dismissal?: string;
  /** Success closes the dialog. A failure is shown in it, since the window's own errors would be behind it. */
  submit: () => Promise<unknown>;
  canSubmit?: boolean;
  onClose: () => void;
  children: ReactNode;
}

/** A question that needs more than a yes. */
export function FormDialog(props: FormDialogProps): ReactNode {
  const { title, detail, action, dismissal = "Go back", submit, canSubmit = true, onClose, children } = props;
  const [problem, setProblem] = useState<string>();
  const { run, pending: isPending } = useAction(() =>
    submit().then(onClose, (error: unknown) => setProblem(messageOf(error))),
  );

  function onSubmit(event: SyntheticEvent): void {
    event.preventDefault();
    if (canSubmit) run();
  }

  return (
    // A stray click beside it, such as the second half of the one that opened it, must not close it.
    <Dialog.Root open onOpenChange={onClose} disablePointerDismissal>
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
              <Dialog.Close className="button">{dismissal}</Dialog.Close>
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
