import { LIMITS } from "../contract/limits.ts";
import { checkout } from "../contract/parts/checkout.ts";
import { commandInBrief } from "../contract/wording.ts";
import { Processes } from "./processes.ts";
import type { Workspace } from "./workspace.ts";

export const TEARDOWN = { timeoutMs: LIMITS.teardownMs };

/** Runs the `teardown` commands that haven't ended yet. Nothing cuts them short, and no failure holds the run back. */
export async function tearDown(workspace: Workspace): Promise<void> {
  const { journal } = workspace;
  const processes = new Processes(workspace, new AbortController().signal);
  for (const command of journal.run.settings.teardown?.slice(checkout.stateOf(journal.run).torn_down) ?? []) {
    const call = journal.nextId("c");
    await journal.write({ type: "teardown_started", call, command });
    const result = await processes.call(call, command, TEARDOWN);
    const message = `The teardown failed, so what "${commandInBrief(command)}" was to remove may still be there.`;
    await journal.write(
      { type: "teardown_finished", ...result },
      ...(result.passed ? [] : [{ type: "notice", message } as const]),
    );
  }
}
