import { Dialog } from "@base-ui/react/dialog";
import type { ReactNode } from "react";
import type { Action } from "../connection/queries.ts";
import { Button } from "./button.tsx";

interface FormDialogProps {
  title: string;
  detail: string;
  /** The label of the button that submits. */
  action: string;
  submit: Action<void>;
  canSubmit?: boolean;
  onClose: () => void;
  children: ReactNode;
}

/** A question that needs more than a yes. */
export function FormDialog(props: FormDialogProps): ReactNode {
  const { title, detail, action, submit, canSubmit = true, onClose, children } = props;
  return (
    <Dialog.Root open onOpenChange={onClose}>
      <Dialog.Portal>
        <Dialog.Backdrop className="backdrop" />
        <Dialog.Popup className="dialog form-dialog" data-modal>
          <form
            className="stack"
            onSubmit={(event) => {
              event.preventDefault();
              submit.run();
            }}
          >
            <Dialog.Title>{title}</Dialog.Title>
            <Dialog.Description className="dim verbatim">{detail}</Dialog.Description>
            {children}
            <div className="row">
              <span className="grow" />
              <Dialog.Close className="button">Go back</Dialog.Close>
              <Button type="submit" look="primary" disabled={!canSubmit} busy={submit.pending}>
                {action}
              </Button>
            </div>
          </form>
        </Dialog.Popup>
      </Dialog.Portal>
    </Dialog.Root>
  );
}
