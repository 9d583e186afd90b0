import { AlertDialog } from "@base-ui/react/alert-dialog";
import type { ReactNode } from "react";
import { create } from "zustand";
import { Button } from "./button.tsx";

interface Question {
  title: string;
  detail: string;
  /** The label of the button that says yes. */
  action: string;
}

const useQuestion = create<(Question & { answer: (yes: boolean) => void }) | null>(() => null);

export async function confirm(question: Question): Promise<boolean> {
  const yes = await new Promise<boolean>((answer) => useQuestion.setState({ ...question, answer }, true));
  useQuestion.setState(null, true);
  return yes;
}

export function Confirmation(): ReactNode {
  const question = useQuestion();
  if (!question) return null;
  return (
    <AlertDialog.Root open onOpenChange={() => question.answer(false)}>
      <AlertDialog.Portal>
        <AlertDialog.Backdrop className="backdrop" />
        <AlertDialog.Popup className="dialog stack" data-modal>
          <AlertDialog.Title>{question.title}</AlertDialog.Title>
          <AlertDialog.Description className="dim verbatim">{question.detail}</AlertDialog.Description>
          <div className="row">
            <span className="grow" />
            <AlertDialog.Close className="button">Go back</AlertDialog.Close>
            <Button look="primary" onClick={() => question.answer(true)}>
              {question.action}
            </Button>
          </div>
        </AlertDialog.Popup>
      </AlertDialog.Portal>
    </AlertDialog.Root>
  );
}
