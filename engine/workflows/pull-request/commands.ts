// What the owner does for a run that has a pull request. Whoever sends these asks the forge, so that no command waits on it.
import { z } from "zod";
import { requireAllowed } from "../../contract/decide.ts";
import { VibeError } from "../../contract/errors.ts";
import { MergeMethod } from "../../contract/forge.ts";
import type { Parsed } from "../../contract/operations.ts";
import { commentsThatAre, draftsOf } from "../../contract/parts/discussion.ts";
import { Commit } from "../../contract/values.ts";
import { waking } from "../../contract/waking.ts";
import { isOutdated, mergedOnForge, record, type Sighting } from "../common/sighting.ts";
import type { CommandContext } from "../work.ts";

export const MergeRequest = z.object({ commit: Commit, method: MergeMethod });

export async function noteSighting(
  { workspace, log, stop, seeThrough }: CommandContext,
  sighting: Sighting,
): Promise<void> {
  const { journal } = workspace;
  if (isOutdated(journal.run, sighting))
    throw new VibeError("already_decided", `Run ${journal.run.id} changed while its forge was asked. Try again.`);
  record(journal, sighting);
  const isOver = journal.run.pull_request?.status?.state === "merged" && waking(journal.run).length > 0;
  if (!isOver) return log(...waking(journal.run));
  // Neither a slot nor a budget may keep a merged run from ending.
  await stop();
  await log(...waking(journal.run), ...mergedOnForge(journal.run));
  await seeThrough();
}

export async function sendComments(
  { workspace, by, log }: CommandContext,
  input: Parsed<"sendComments">,
): Promise<void> {
  const { journal } = workspace;
  const { id } = journal.run;
  requireAllowed(journal.run, "sendComments");
  const held = commentsThatAre(journal.run, "held");
  const other = input.comments.find((comment) => !held.includes(comment));
  if (other !== undefined) {
    const remedy = { action: "comments", target: id } as const;
    throw new VibeError("not_found", `Run ${id} holds no comment ${other}, so nothing was sent.`, { remedy });
  }
  // One batch, so that a kill can't leave the comments released and the run asleep.
  await Promise.all([log({ type: "comments_released", comments: input.comments, by }), log(...waking(journal.run))]);
}

export async function dropReply(
  { workspace, by, log }: CommandContext,
  { comment }: Parsed<"dropReply">,
): Promise<void> {
  const { run } = workspace.journal;
  if (!draftsOf(run).some((draft) => draft.comment === comment)) {
    const remedy = { action: "comments", target: run.id } as const;
    throw new VibeError("not_found", `Run ${run.id} has no reply to comment ${comment}.`, { remedy });
  }
  await log({ type: "reply_dropped", comment, by });
}

export async function noteMergeRequest(
  { workspace, by, log }: CommandContext,
  { commit, method }: z.output<typeof MergeRequest>,
): Promise<void> {
  const { run } = workspace.journal;
  requireAllowed(run, "mergePullRequest");
  if (commit !== run.pull_request?.commit) {
    const remedy = { action: "show", target: run.id } as const;
    throw new VibeError("wrong_state", "The branch has changed since you saw it, so nothing was merged.", { remedy });
  }
  await log({ type: "forge_merge_requested", commit, method, by });
}
