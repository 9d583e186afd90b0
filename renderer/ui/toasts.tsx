import { Toast } from "@base-ui/react/toast";
import { Check, CircleAlert, X } from "lucide-react";
import type { ReactNode } from "react";
import { messageOf } from "../../engine/contract/errors.ts";
import { remedyButton } from "../connection/remedies.ts";

const manager = Toast.createToastManager();

/** It stays until dismissed: an error says what to do next, which takes time to read. */
export function showError(error: unknown): void {
  const description = messageOf(error);
  const remedy = remedyButton(error);
  const actionProps = remedy && {
    children: remedy.label,
    onClick(): void {
      manager.close(description);
      remedy.perform().catch(showError);
    },
  };
  manager.add({ id: description, type: "error", description, timeout: 0, actionProps });
}

export function showDone(description: string): void {
  manager.add({ id: description, description, timeout: 2500 });
}

export function Toasts(): ReactNode {
  return (
    <Toast.Provider toastManager={manager}>
      <Toast.Portal>
        <Toast.Viewport className="toasts stack">
          <ToastList />
        </Toast.Viewport>
      </Toast.Portal>
    </Toast.Provider>
  );
}

function ToastList(): ReactNode {
  return Toast.useToastManager().toasts.map((toast) => (
    <Toast.Root
      key={toast.id}
      toast={toast}
      className="toast row"
      swipeDirection={[]}
      aria-label={toast.type === "error" ? "Error" : "Done"}
    >
      {toast.type === "error" ? <CircleAlert className="bad" /> : <Check className="ok" />}
      <div className="grow stack">
        <Toast.Description className="verbatim" />
        <Toast.Action className="button" />
      </div>
      <Toast.Close className="button quiet icon" aria-label="Dismiss" aria-hidden={false}>
        <X />
      </Toast.Close>
    </Toast.Root>
  ));
}
