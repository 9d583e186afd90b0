import { on } from "node:events";
import type { Question } from "../agents/questions.ts";
import type { Reply } from "../agents/requests.ts";
import type { EventOf, RunEvent } from "../contract/events.ts";
import { LIMITS } from "../contract/limits.ts";
import { withdraw } from "../contract/transitions.ts";
import type { Journal } from "../store/journal.ts";

type Request = Omit<EventOf<"approval_requested">, "type" | "run" | "approval">;

/**
 * Puts an agent's request to a person, and gives their answer once it is on the disk. Undefined if the request lapsed.
 *
 * @param signal Aborts if the agent takes the request back.
 */
export async function askPerson(
  journal: Journal,
  request: Request,
  signal: AbortSignal,
): Promise<EventOf<"approval_resolved"> | undefined> {
  const approval = journal.nextId("a");
  journal.append({ type: "approval_requested", approval, ...request });
  try {
    for await (const [event] of on(journal, "stored", { signal }) as AsyncIterable<[RunEvent]>) {
      if (event.type === "approval_resolved" && event.approval === approval) return event.withdrawn ? undefined : event;
    }
  } catch {
    const pending = journal.run.approvals.filter(({ id }) => id === approval);
    journal.append(...withdraw(pending, "The agent stopped before this was answered."));
  }
  return undefined;
}

/** No policy answers a question. */
export async function askQuestion(
  journal: Journal,
  question: Question | undefined,
  signal: AbortSignal,
): Promise<Reply> {
  if (!question || Buffer.byteLength(JSON.stringify(question)) > LIMITS.questionBytes) {
    const why = question ? "is over 16 KiB" : "is not a form that Vibe can show";
    await journal.write({ type: "notice", message: `The agent's question ${why}, so it was declined.` });
    return "decline";
  }
  const answer = await askPerson(journal, { kind: "question", ...question }, signal);
  return answer ? (answer.answers ?? "decline") : "cancel";
}
