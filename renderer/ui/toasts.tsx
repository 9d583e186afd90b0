import { Toast } from "@base-ui/react/toast";
import { Check, CircleAlert, X } from "lucide-react";
import { useEffect, type ReactNode } from "react";
import { messageOf } from "../../engine/contract/errors.ts";
import { remedyButton } from "../connection/remedies.ts";
import { onNavigation } from "../state/route.ts";

const manager = Toast.createToastManager();
const errors = new Set<string>();

/** An error is about the last thing that the user did, so it goes when they do another. */
export function dismissErrors(): void {
  for (const id of errors) manager.close(id);
  errors.clear();
}

/** It has no timer: an error says what to do next, which takes time to read. */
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
  errors.add(description);
  manager.add({ id: description, type: "error", description, timeout: 0, actionProps });
}

export function showDone(description: string, timeout = 2500): void {
  manager.add({ id: description, description, timeout });
}

/** An error takes room of its own at the top of the window, and so covers nothing. */
export function Toasts(): ReactNode {
  useEffect(() => onNavigation(dismissErrors), []);
  return (
    <Toast.Provider toastManager={manager}>
      <Toast.Viewport className="toasts">
        <ToastList />
      </Toast.Viewport>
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
      <Toast.Description className="grow verbatim" />
      <Toast.Action className="button" />
      {toast.type === "error" && (
        <Toast.Close className="button quiet icon" aria-label="Dismiss" aria-hidden={false}>
          <X />
        </Toast.Close>
      )}
    </Toast.Root>
  ));
}
