import { groupOf } from "../../engine/contract/groups.ts";
import type { Run } from "../../engine/contract/run.ts";
import { onRunner } from "../../engine/contract/runner-wording.ts";
import { describeStatus } from "../../engine/contract/status.ts";

/** All that a run can be found by, but for its prompt: whatever the window or the CLI calls it. */
export function wordsFor(run: Run, agentName: string): string {
  const { id, title, agent, settings, status, branch } = run;
  return [
    id,
    title,
    agent,
    agentName,
    settings.model,
    onRunner(settings),
    describeStatus(run),
    groupOf(run),
    status,
    branch,
  ].join(" ");
}
