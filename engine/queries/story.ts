import type { Origin } from "../contract/history.ts";
import type { Run } from "../contract/run.ts";
import { wholeText } from "../store/attachments.ts";
import type { RunFolder } from "../store/layout.ts";
import { LogReader } from "../store/log-reader.ts";
import { Requests } from "../store/requests.ts";

export interface Checkpoint {
  commit: string;
  writer: NonNullable<Origin["writer"]>;
}

type Story = Pick<Origin, "prompts" | "rewound" | "approval" | "waiver"> & { checkpoints: Checkpoint[] };

/** What a run was asked, who made each of its checkpoints, and who approved it. */
export async function storyOf(folder: RunFolder, run: Run): Promise<Story> {
  const told = new Requests();
  const checkpoints: Checkpoint[] = [];
  let approval: Origin["approval"] = null;
  let waiver: Origin["waiver"] = null;
  let builder: Omit<Checkpoint["writer"], "cause"> = { agent: run.agent, model: null };
  let isBuilding = false;
  /** By turn, the messages whose work the files held at its end. */
  const heldAfter = new Map<number, string[]>();
  let held: string[] = [];
  let turn = 0;
  for await (const batch of new LogReader(folder).read()) {
    for (const { at, event } of batch) {
      told.add(event);
      if (event.type === "approval_resolved" && event.kind === "merge" && event.approved) {
        approval = { by: event.by, at, comment: event.comment };
      } else if (event.type === "pull_request_requested" && event.by !== "vibe") {
        approval = { by: event.by, at, comment: null };
      } else if (event.type === "checks_waived") {
        const { commands, by, comment } = event;
        waiver = { commands, by, at, comment };
        if (event.approved) approval = { by, at, comment };
      } else if (event.type === "agent_started" && !event.reviewer) {
        builder = { agent: event.agent, model: event.model ?? null };
      } else if (event.type === "committed") {
        checkpoints.push({ commit: event.commit, writer: { cause: event.cause, ...builder } });
      } else if (event.type === "pull_request_adopted") {
        checkpoints.push({ commit: event.commit, writer: { cause: "branch", ...builder } });
      } else if (event.type === "phase_started") {
        isBuilding = event.phase === "build";
      } else if (event.type === "turn_started" && isBuilding) {
        held = [...held, ...event.messages];
        heldAfter.set((turn = event.turn), held);
      } else if (event.type === "message_steered" && isBuilding) {
        held = [...held, event.message];
        heldAfter.set(turn, held);
      } else if (event.type === "rewound") {
        held = heldAfter.get(event.turn) ?? [];
      }
    }
  }
  const later = told.all.filter(({ kind }) => kind === "follow_up" || kind === "rejection");
  const requests = [{ id: "", text: run.prompt, text_file: run.prompt_file }, ...later];
  const waived = run.checks.flatMap((check) => (check.waived ? check.command : []));
  const built = new Set([...heldAfter.values()].flat());
  const rewound = requests.flatMap(({ id }, index) => (built.has(id) && !held.includes(id) ? index : []));
  return {
    prompts: requests.map(({ text, text_file }) => wholeText(folder, text, text_file)),
    rewound,
    approval,
    waiver: waiver && waived.length > 0 ? { ...waiver, commands: waived } : null,
    checkpoints,
  };
}
