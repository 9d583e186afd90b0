import type { Following, ForgeComment } from "../contract/forge-operations.ts";
import type { CommentPlace } from "../contract/forge.ts";
import { discussion } from "../contract/parts/discussion.ts";
import type { Run } from "../contract/run.ts";
import { nextAskAt } from "../contract/waking.ts";
import type { Git } from "../git/git.ts";
import { lineAfter } from "../git/moved-line.ts";
import type { RunManager } from "../runs/run-manager.ts";
import { readAsked } from "../store/asked.ts";
import { holderOf } from "../store/claim.ts";
import { readComments } from "../store/comments.ts";
import { commitOfPlace } from "../workflows/common/commented-line.ts";

/** All that is known of a run's pull request beside the run itself. It asks no forge. */
export async function followingOf(runs: RunManager, ref: string, isAgent: boolean): Promise<Following> {
  const { folder, run } = await runs.find(ref);
  const { at, methods = [] } = readAsked(folder) ?? {};
  const next = nextAskAt(run, at);
  const { comments: known, drafts } = discussion.stateOf(run);
  const comments: ForgeComment[] = [];
  for (const { text_file: _file, thread: _thread, text, ...comment } of known.length > 0
    ? await readComments(folder)
    : []) {
    const fate = known[comment.comment - 1]?.fate;
    // The log has grown since the run was read.
    if (!fate) break;
    comments.push({
      ...comment,
      text: isAgent && fate === "held" ? "" : text,
      fate,
      line: (comment.place && (await lineNow(runs.project.git, run, comment.place))) ?? null,
      draft: drafts.find((draft) => draft.comment === comment.comment)?.text ?? null,
    });
  }
  return {
    asked_at: at === undefined ? null : new Date(at).toISOString(),
    next_ask_at: next === undefined ? null : new Date(next).toISOString(),
    is_watched: holderOf(folder.store.watcher) !== undefined,
    merge_methods: methods,
    comments,
  };
}

async function lineNow(git: Git, run: Run, place: CommentPlace): Promise<number | undefined> {
  const now = place.side === "new" ? run.head : run.base_commit;
  const then = place.line && now && (await commitOfPlace(git, run, place));
  return then ? lineAfter(git, [then, now], place.path, place.line ?? 0) : undefined;
}
