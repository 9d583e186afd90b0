import type { Approval } from "../contract/run.ts";
import { isAlwaysAllowed } from "../store/allowed-commands.ts";
import { wholeText } from "../store/attachments.ts";
import { listRuns } from "./feed.ts";
import type { RunManager } from "./run-manager.ts";

/** Answers the requests that were already waiting when their command came to be always allowed, in any run. */
export async function allowWaiting(runs: RunManager, by: string): Promise<void> {
  const { project } = runs;
  const answers = (await listRuns(runs)).runs.flatMap(({ id: run, approvals }) => {
    const answer = async ({ id: approval, command, command_file }: Approval): Promise<void> => {
      if (
        command === undefined ||
        !isAlwaysAllowed(project, wholeText(project.store.locate(run), command, command_file))
      )
        return;
      const input = { run, approval, comment: "You always allow this command here." };
      await runs.command(run, { name: "approve", input, by });
    };
    return approvals.map(answer);
  });
  // One that has lapsed, or whose owner doesn't answer, is no failure of the answer that was given.
  await Promise.allSettled(answers);
}
