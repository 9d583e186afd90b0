import { z } from "zod";
import { requireAllowed } from "../../contract/decide.ts";
import { VibeError } from "../../contract/errors.ts";
import { operations, type Parsed } from "../../contract/operations.ts";
import { canResume } from "../../contract/run.ts";
import { failingChecks } from "../../contract/stages/checks.ts";
import { withdraw } from "../../contract/transitions.ts";
import type { CommandContext } from "../work.ts";

/** `waive`, or with `approved` the operation `approve` despite the checks. */
export const Waiver = operations.waive.input.extend({
  comment: z.string().optional(),
  approved: z.boolean().default(false),
  commit_message: z.string().optional(),
});

export async function checkAgain(
  { workspace: { journal }, by, log, stop }: CommandContext,
  { setup }: Parsed<"check">,
): Promise<void> {
  requireAllowed(journal.run, "check");
  await stop("agent");
  const { run } = journal;
  await log(
    { type: "checks_requested", setup, by },
    ...(canResume(run) ? [{ type: "run_queued" } as const] : withdraw(run.approvals, "The checks run again.")),
  );
}

export async function waive(
  { workspace: { journal }, by, log, stop }: CommandContext,
  { commit: seen, comment, approved, commit_message }: z.output<typeof Waiver>,
): Promise<void> {
  requireAllowed(journal.run, "waive");
  await stop("agent");
  const { id, head } = journal.run;
  const commit = head ?? "";
  if (seen && seen !== commit) {
    const remedy = { action: "show", target: id } as const;
    throw new VibeError("wrong_state", `Run ${id} has changed since you saw it, so nothing was waived.`, { remedy });
  }
  const commands = failingChecks(journal.run).map(({ command }) => command);
  await log(
    {
      type: "checks_waived",
      commit,
      commands,
      approved,
      by,
      comment: comment ?? null,
      commit_message: commit_message || undefined,
    },
    { type: "run_queued" },
  );
}
