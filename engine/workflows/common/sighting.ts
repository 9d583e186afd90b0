// What one look at a run's remote found, and how that gets into the log. Only what has changed does.
import { isDeepStrictEqual } from "node:util";
import { z } from "zod";
import type { NewEvent } from "../../contract/events.ts";
import { SeenComment } from "../../contract/events/forge.ts";
import { PullRequestStatus, Trouble } from "../../contract/forge.ts";
import { discussion } from "../../contract/parts/discussion.ts";
import { isAllPushed, published } from "../../contract/parts/published.ts";
import type { Run } from "../../contract/run.ts";
import { pullRequest } from "../../contract/stages/pull-request.ts";
import { Commit } from "../../contract/values.ts";
import { saveAttachment } from "../../store/attachments.ts";
import type { Journal } from "../../store/journal.ts";
import { keptRefOf } from "../../workspace/refs.ts";

export const NewComment = SeenComment.omit({ comment: true, text_file: true }).extend({ text: z.string() });
export type NewComment = z.infer<typeof NewComment>;

export const Sighting = z.object({
  /** The run's `seq` when the look began. */
  since: z.int(),
  /** With trouble, nothing else is known. */
  trouble: Trouble.nullable(),
  /** Of the branch, unless that is gone. */
  tip: Commit.optional(),
  stranger: z.string().optional(),
  status: PullRequestStatus.optional(),
  comments: z.array(NewComment).default([]),
});
export type Sighting = z.infer<typeof Sighting>;

/** What was seen before a push would take the branch back. */
export function isOutdated(run: Run, { since }: Sighting): boolean {
  return (published.stateOf(run).changed?.seq ?? 0) > since;
}

export function hasNews(run: Run, sighting: Sighting): boolean {
  return sighting.comments.length > 0 || changesIn(run, sighting).length > 0;
}

/** Appends what is new. */
export function record(journal: Journal, sighting: Sighting): void {
  journal.append(...changesIn(journal.run, sighting));
  recordComments(journal, sighting.comments);
}

export function recordComments(journal: Journal, comments: NewComment[]): void {
  for (const { text, ...facts } of comments) {
    const known = discussion.stateOf(journal.run).comments;
    if (known.some(({ id }) => id === facts.id)) continue;
    const text_file = saveAttachment(journal.folder, "txt", journal.secrets.mask(text));
    journal.append({ type: "comment_seen", ...facts, comment: known.length + 1, text_file });
  }
}

/** The events with which a run ends whose pull request was merged. */
export function mergedOnForge(run: Run): NewEvent[] {
  const { branch = "", status } = run.pull_request ?? {};
  if (!status) return [];
  const lacks = [
    !isAllPushed(run) && `its later work, which is kept at ${keptRefOf(run)}`,
    run.queue.length > 0 && "what the agent was still to do",
  ];
  const missing = lacks.filter(Boolean).join(", or ");
  return [
    ...(missing ? [{ type: "notice" as const, message: `The pull request was merged without ${missing}.` }] : []),
    { type: "merged", commit: status.merged_commit ?? status.commit, branch, base: status.base },
  ];
}

function changesIn(run: Run, { trouble, tip, stranger, status }: Sighting): NewEvent[] {
  const events: NewEvent[] = [];
  const before = run.pull_request?.trouble ?? null;
  // git's words for the same trouble differ from one try to the next.
  if (run.pull_request && (before?.kind !== trouble?.kind || before?.until !== trouble?.until))
    events.push({ type: "forge_troubled", trouble });
  const { branch, incoming } = published.stateOf(run);
  const own = pullRequest.stateOf(run).pushes.find(({ commit }) => commit === tip);
  if (tip && tip !== (incoming ?? branch?.tip)) {
    events.push(
      own
        ? { type: "branch_updated", commit: tip, head: own.head, is_new: true }
        : { type: "branch_moved", commit: tip, stranger },
    );
  }
  if (status && !isDeepStrictEqual(asStored(status), asStored(run.pull_request?.status ?? {})))
    events.push({ type: "pull_request_seen", status });
  return events;
}

/** Without the keys that are undefined. */
function asStored(value: object): unknown {
  return JSON.parse(JSON.stringify(value));
}
