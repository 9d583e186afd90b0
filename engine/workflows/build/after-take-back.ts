// A person who takes something back has asked for no turn. Where the agent would get one, they are asked instead.
import { Pause } from "../../contract/pause.ts";
import type { Journal } from "../../store/journal.ts";

export function pauseEmptied(): Promise<never> {
  const reason = "You took the whole change back. Undo that, tell the agent what to do instead, or discard the run.";
  return Promise.reject(new Pause("no_changes", reason, undefined, "Everything was taken back"));
}

/** The failure leaves the queue, since more may be taken back. After a resume, the checks find it again. */
export async function pauseBroken(journal: Journal): Promise<never> {
  const { queue } = journal.run;
  journal.append(...queue.map(({ id }) => ({ type: "message_withdrawn", message: id, by: "vibe" }) as const));
  const advice = "Undo it, take back more, or resume to have the agent fix this.";
  const reason = `A check fails after your edit. ${advice}\n\n${queue.at(-1)?.text ?? ""}`;
  throw new Pause("checks_failed", reason, undefined, "A check fails after your edit");
}
