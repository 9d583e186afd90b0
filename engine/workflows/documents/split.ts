import template from "../../../resources/prompts/split.md?raw";
import { LIMITS } from "../../contract/limits.ts";
import { Pause } from "../../contract/pause.ts";
import type { Conversation } from "../../session/conversation.ts";
import { fill } from "../../session/template.ts";
import type { Workspace } from "../../workspace/workspace.ts";
import { askFor } from "./document.ts";
import type { Splitter } from "../work.ts";

/** Only a plan that can be run is logged. The agent is asked once to repair any other. */
export async function writeSplit(workspace: Workspace, builder: Conversation, splitter: Splitter): Promise<void> {
  const { journal } = workspace;
  const isRepair = journal.run.queue.some(({ kind }) => kind === "plan_repair");
  const text = await askFor(workspace, builder, "plan", (context) =>
    fill(template, { context, most: String(LIMITS.subtasks) }),
  );
  if (!text) return;
  const plan = splitter.check(journal.run, text);
  if ("subtasks" in plan) return journal.write({ type: "document_written", kind: "plan", by: "agent", text });
  await journal.write({
    type: "message_queued",
    message: journal.nextId("m"),
    kind: "plan_repair",
    by: "vibe",
    text: plan.problem,
  });
  if (isRepair) throw new Pause("plan_invalid", `${plan.problem} The agent was asked once to repair its plan.`);
}
