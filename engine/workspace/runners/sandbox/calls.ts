// Questions and answers over Node's channel between a process and its child.
import type { ChildProcess } from "node:child_process";
import { z } from "zod";
import { messageOf } from "../../../contract/errors.ts";

const Answer = z.object({ id: z.number(), text: z.string().optional(), problem: z.string().optional() });
type Answer = z.infer<typeof Answer>;

/** Gives what asks the child. A question rejects if the child fails at it, or goes away. */
export function callerOf<Question>(child: ChildProcess): (question: Question) => Promise<string | undefined> {
  const waiting = new Map<number, (answer: Omit<Answer, "id">) => void>();
  const gone = { problem: "Its process has ended." };
  let last = 0;
  child.on("message", (message) => {
    const answer = Answer.safeParse(message).data;
    if (answer) waiting.get(answer.id)?.(answer);
  });
  for (const end of ["disconnect", "error"]) child.on(end, () => waiting.forEach((settle) => settle(gone)));
  return async (question) => {
    const id = ++last;
    const { text, problem } = await new Promise<Omit<Answer, "id">>((settle) => {
      waiting.set(id, settle);
      child.send({ id, question }, (error) => error && settle(gone));
    });
    waiting.delete(id);
    if (problem !== undefined) throw new Error(problem);
    return text;
  };
}

/** The child's half. */
export function answerParent<Question>(answer: (question: Question) => Promise<string | void>): void {
  process.on("message", ({ id, question }: { id?: number; question: Question }) => {
    if (id === undefined) return;
    void answer(question).then(
      (text) => tellParent({ id, text }),
      (error: unknown) => tellParent({ id, problem: messageOf(error) }),
    );
  });
}

export function tellParent(message: object): void {
  // With a callback, a parent that has gone is no error.
  process.send?.(message, () => {});
}
