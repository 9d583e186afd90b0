import { AlertDialog } from "@base-ui/react/alert-dialog";
import type { ReactNode } from "react";
import { create } from "zustand";
import { Button } from "./button.tsx";

interface Question {
  title: string;
  detail: string;
  /** The label of the button that says yes. */
  action: string;
  /** The label of a button that says no, where that differs from going back. */
  refusal?: string;
}

type Answer = "yes" | "no" | "dismissed";

const useQuestion = create<(Question & { answer: (answer: Answer) => void }) | null>(() => null);

export async function ask(question: Question): Promise<Answer> {
  const given = await new Promise<Answer>((answer) => useQuestion.setState({ ...question, answer }, true));
  useQuestion.setState(null, true);
  return given;
}

export async function confirm(question: Question): Promise<boolean> {
  return (await ask(question)) === "yes";
}

export function Confirmation(): ReactNode {
  const question = useQuestion();
  if (!question) return null;
  return (
    <AlertDialog.Root open onOpenChange={() => question.answer("dismissed")}>
      <AlertDialog.Portal>
        <AlertDialog.Backdrop className="backdrop" />
        <AlertDialog.Popup className="dialog stack" data-modal>
          <AlertDialog.Title>{question.title}</AlertDialog.Title>
          <AlertDialog.Description className="dim verbatim">{question.detail}</AlertDialog.Description>
          <div className="row wrap">
            <span className="grow" />
            <AlertDialog.Close className="button">Go back</AlertDialog.Close>
            {question.refusal && <Button onClick={() => question.answer("no")}>{question.refusal}</Button>}
            <Button look="primary" onClick={() => question.answer("yes")}>
              {question.action}
            </Button>
          </div>
        </AlertDialog.Popup>
      </AlertDialog.Portal>
    </AlertDialog.Root>
  );
}
