import type { Workflow } from "../../../engine/contract/settings.ts";
import type { Script, Step } from "../../support/scripted-agent.ts";
import type { WorldOptions } from "../../support/world.ts";
import { USERS_FILES } from "./checkout.ts";

/**
 * What happens to one run. In every story the agent asks for permission and fails a check, and the person sends a
 * follow-up and commits to the base before approving.
 */
export interface Plot {
  workflow: Workflow;
  /** The person's first commit to the base conflicts with the run. */
  hasConflict: boolean;
  /** The person rejects the change once with no reason, has a hook refuse its message, and removes the worktree by hand. */
  isMeddled: boolean;
  /** The agent can't reopen its conversations. */
  isForgetful: boolean;
  ending: "merged" | "discarded";
}

export const TASK = "Do the work";
export const FOLLOW_UP = "Follow this up";

const END: Step = { stop: "end_turn" };

function verdict(word: string): Step[] {
  return [{ say: JSON.stringify({ verdict: word, summary: "Polish it." }) }, END];
}

/** The agent goes by what it is told, and repeating a step is harmless, so a turn can be cut short any number of times. */
const REPLIES: Script["replies"] = [
  { to: "+polished", steps: verdict("approve") },
  { to: "Review a change that another agent made", steps: verdict("request_changes") },
  { to: "write a short spec", steps: [{ say: "The spec." }, END] },
  { to: "write a plan for the task", steps: [{ shell: "echo stray > stray.txt" }, { say: "The plan." }, END] },
  { to: "A check failed", steps: [{ write: "fixed.txt", text: "fixed\n" }] },
  { to: "A reviewer read your change", steps: [{ write: "polished.txt", text: "polished\n" }] },
  { to: FOLLOW_UP, steps: [{ write: "follow-up.txt", text: "followed\n" }, { say: "```commit\nWork\n```" }] },
  { to: "- shared.txt", steps: [{ write: "shared.txt", text: "both\n" }, END] },
];

const WORK: Step[] = [
  { daemon: "sleep 600" },
  { think: "Thinking." },
  { plan: [{ content: "Work", status: "in_progress" }] },
  { update: { sessionUpdate: "tool_call", toolCallId: "look", title: "Look", kind: "read", status: "in_progress" } },
  { run: "echo work > work.txt && truncate -s 51M huge.bin", ask: true },
  { update: { sessionUpdate: "tool_call_update", toolCallId: "look", title: "Look closer", status: "completed" } },
  { write: "shared.txt", text: "agent\n" },
  { say: "word ", times: 200 },
  { usage: { input: 10, output: 10, cost: 0.01 } },
];

export function worldFor({ workflow, isForgetful }: Plot): WorldOptions {
  const order = workflow === "quick" ? TASK : "Now make the change";
  return {
    files: { "shared.txt": "first\n", ...USERS_FILES },
    config: {
      setup: ["true"],
      checks: ["test -e fixed.txt"],
      copy: ["missing.env"],
      tests: ["work.txt"],
      teardown: ["true"],
    },
    script: { forgetful: isForgetful, replies: [...REPLIES!, { to: order, steps: WORK }] },
  };
}

/** The run's whole change. */
export function filesOf({ workflow, hasConflict }: Plot): Record<string, string> {
  return {
    "fixed.txt": "fixed",
    "follow-up.txt": "followed",
    ...(workflow === "full" && { "polished.txt": "polished" }),
    "shared.txt": hasConflict ? "both" : "agent",
    "work.txt": "work",
  };
}
