import type { EventType } from "../../contract/events.ts";
import { applyEvent } from "../../contract/fold.ts";
import type { Turn } from "../../contract/history.ts";
import type { Message, Run } from "../../contract/run.ts";
import { firstLine } from "../../contract/wording.ts";
import type { RunFolder } from "../../store/layout.ts";
import { LogReader } from "../../store/log-reader.ts";

/** What Vibe itself asks for, in texts whose first line says little. */
const OWN_REQUESTS: Partial<Record<Message["kind"], string>> = {
  build: "Build the plan",
  check_failure: "Fix a failing check",
  conflict: "Resolve conflicts with the base",
  findings: "Fix the reviewer's findings",
};

/** The start of a run, and the end of each turn in which it was building. */
export async function turnsOf(folder: RunFolder): Promise<Turn[]> {
  const turns: Omit<Turn, "current">[] = [];
  let run: Run | undefined;
  /** The turn whose edits the agent's next checkpoint holds. */
  let open: Omit<Turn, "current"> | undefined;
  /** The turn whose host died between its end and its checkpoint, which then can't say whose the edits are. */
  let unsaved: typeof open;
  let previous: EventType | undefined;
  for await (const batch of new LogReader(folder).read()) {
    for (const envelope of batch) {
      run = applyEvent(run, envelope);
      const { at, event } = envelope;
      const { head: commit, base_commit, changes } = run;
      if (event.type === "interrupted" && previous === "turn_finished") unsaved = open;
      previous = event.type;
      if (!commit || !base_commit) continue;
      const files = { commit, base_commit, changes };
      if (turns.length === 0) turns.push({ turn: 0, at, summary: "The start of the run", ...files });
      if (event.type === "turn_started" && run.phase === "build") {
        open = { turn: event.turn, at, summary: summaryOf(run.queue.filter(({ sent }) => sent)), ...files };
        turns.push(open);
      } else if (event.type === "committed" && open && (event.cause === "agent" || open === unsaved)) {
        Object.assign(open, files);
        unsaved = undefined;
      } else if (event.type === "committed" || event.type === "base_merged" || event.type === "rewound") {
        open = undefined;
      }
    }
  }
  const current = turns.findLast(({ commit }) => commit === run?.head);
  return turns.map((turn) => ({ ...turn, current: turn === current }));
}

function summaryOf(messages: Message[]): string {
  const message = messages.at(-1);
  if (!message) return "Carry on";
  return OWN_REQUESTS[message.kind] ?? firstLine(message.text);
}
