// A person who takes something back has asked for no turn. Where the agent would get one, they are asked instead.
import { Pause } from "../../contract/pause.ts";
import { failingChecks } from "../../contract/stages/checks.ts";
import type { Journal } from "../../store/journal.ts";
import { readTraceEnd } from "../../store/traces.ts";

const OUTPUT_BYTES = 2000;

export function pauseEmptied(): Promise<never> {
  const reason = "You took the whole change back. Undo that, tell the agent what to do instead, or discard the run.";
  return Promise.reject(new Pause("no_changes", reason, undefined, "Everything was taken back"));
}

/** The failure leaves the queue, since more may be taken back. After a resume, the checks find it again. */
export async function pauseBroken(journal: Journal): Promise<never> {
  const { queue } = journal.run;
  const failures = failingChecks(journal.run).map(({ command, call }) =>
    `\`${command}\` failed.\n\n${readTraceEnd(journal.folder, call, OUTPUT_BYTES)}`.trim(),
  );
  journal.append(...queue.map(({ id }) => ({ type: "message_withdrawn", message: id, by: "vibe" }) as const));
  const advice = "Undo it, take back more, or resume to have the agent fix this.";
  const reason = [`A check fails after your edit. ${advice}`, ...failures].join("\n\n");
  throw new Pause("checks_failed", reason, undefined, "A check fails after your edit");
}
