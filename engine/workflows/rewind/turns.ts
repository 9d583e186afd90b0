import type { EventOf, EventType } from "../../contract/events.ts";
import { applyEvent } from "../../contract/fold.ts";
import type { Turn } from "../../contract/history.ts";
import { turnCount } from "../../contract/parts/session.ts";
import type { Message, Run } from "../../contract/run.ts";
import { messageInBrief } from "../../contract/timeline/timeline.ts";
import { wholeList } from "../../store/attachments.ts";
import type { RunFolder } from "../../store/layout.ts";
import { LogReader } from "../../store/log-reader.ts";

/** What Vibe itself asks for, in texts whose first line says little. */
const OWN_REQUESTS: Partial<Record<Message["kind"], string>> = {
  build: "Build the plan",
  check_failure: "Fix a failing check",
  conflict: "Resolve conflicts with the base",
  findings: "Fix the reviewer's findings",
  comments: "Address comments on the pull request",
  ci_failure: "Fix CI",
};

type HandEdit = EventOf<"committed">;
type Point = Omit<Turn, "current" | "hand_edits"> & { handEdits: HandEdit[] };

interface Undone {
  edits: (HandEdit | undefined)[];
  paths: (string | null | undefined)[];
}

/**
 * The start of a run, and the end of each turn in which it was building.
 *
 * @param uncommitted The files that a person has edited since the last checkpoint.
 */
export async function turnsOf(folder: RunFolder, uncommitted: string[] = []): Promise<Turn[]> {
  const points: Point[] = [];
  let run: Run | undefined;
  /** The turn whose edits the agent's next checkpoint holds. */
  let open: Point | undefined;
  /** The turn whose host died between its end and its checkpoint, which then can't say whose the edits are. */
  let unsaved: typeof open;
  /** The last turn that was taken or gone back to. Others can have the same files. */
  let latest: typeof open;
  /** The checkpoints of a person's edits that the files now hold. */
  let handEdits: Point["handEdits"] = [];
  let previous: EventType | undefined;
  /** The take-backs that were undone, each as its checkpoint and that of its undoing. */
  const undone: Undone[] = [];
  const takeBacks = new Map<string, HandEdit | undefined>();
  for await (const batch of new LogReader(folder).read()) {
    for (const envelope of batch) {
      run = applyEvent(run, envelope);
      const { at, event } = envelope;
      const { head: commit, base_commit, changes } = run;
      if (event.type === "interrupted" && previous === "turn_finished") unsaved = open;
      previous = event.type;
      if (!commit || !base_commit) continue;
      const files = { commit, base_commit, changes, handEdits };
      // To go back past what others pushed, or past a base that was pushed, would undo their work on the branch. So too for subtasks.
      const isFloor =
        event.type === "commits_taken_in" ||
        event.type === "subtasks_finished" ||
        (event.type === "branch_updated" && points.some((point) => point.base_commit !== base_commit));
      if (isFloor || (event.type === "forge_fetched" && event.commit)) points.length = 0;
      if (isFloor) points.push((latest = { turn: turnCount(run), at, summary: "As the branch was then", ...files }));
      if (points.length === 0) points.push((latest = { turn: 0, at, summary: "The start of the run", ...files }));
      if (event.type === "turn_started" && run.phase === "build") {
        latest = open = { turn: event.turn, at, summary: summaryOf(run.queue.filter(({ sent }) => sent)), ...files };
        points.push(open);
      } else if (event.type === "committed" && open && (event.cause === "agent" || open === unsaved)) {
        Object.assign(open, files);
        unsaved = undefined;
      } else if (event.type === "committed" || event.type === "base_merged") {
        open = undefined;
        if (event.type === "committed" && isByHand(event)) handEdits = [...handEdits, event];
      } else if (event.type === "taken_back") {
        takeBacks.set(event.take_back, handEdits.at(-1));
      } else if (event.type === "put_back") {
        undone.push({ edits: [takeBacks.get(event.take_back), handEdits.at(-1)], paths: [event.path, event.old_path] });
      } else if (event.type === "rewound") {
        open = undefined;
        latest = points.find(({ turn }) => turn === event.turn);
        handEdits = latest?.handEdits ?? [];
      }
    }
  }
  return points.map(({ handEdits: held, ...turn }) => {
    const later = handEdits.filter((edit) => !held.includes(edit));
    const lost = later.flatMap((edit) =>
      wholeList(folder, edit).filter((path) => !cancelsOut(edit, path, later, undone)),
    );
    const current = turn.turn === latest?.turn && turn.commit === run?.head;
    return { ...turn, current, hand_edits: [...new Set([...lost, ...uncommitted])].toSorted() };
  });
}

/** To lose both a take-back and its undoing is to lose nothing. */
function cancelsOut(edit: HandEdit, path: string, lost: HandEdit[], undone: Undone[]): boolean {
  return undone.some(
    ({ edits, paths }) =>
      edits.includes(edit) && paths.includes(path) && edits.every((each) => each && lost.includes(each)),
  );
}

function isByHand({ cause }: HandEdit): boolean {
  return cause === "outside" || cause === "terminal";
}

function summaryOf(messages: Message[]): string {
  const message = messages.findLast(({ kind }) => kind !== "forge_context" && kind !== "subtask_context");
  if (!message) return "Carry on";
  return OWN_REQUESTS[message.kind] ?? messageInBrief(message);
}
