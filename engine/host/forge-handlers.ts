import { requireAllowed } from "../contract/decide.ts";
import { VibeError } from "../contract/errors.ts";
import type { forgeOperations } from "../contract/forge-operations.ts";
import { LIMITS } from "../contract/limits.ts";
import type { Parsed } from "../contract/operations.ts";
import { draftsOf } from "../contract/parts/discussion.ts";
import { isFollowing } from "../contract/parts/published.ts";
import type { Run } from "../contract/run.ts";
import { followingOf } from "../queries/following.ts";
import { listRuns } from "../runs/feed.ts";
import { readComments } from "../store/comments.ts";
import { requireHome } from "../tasks/topic.ts";
import { connectTo } from "../workflows/common/remote-branch.ts";
import { withMark } from "../workflows/common/reply-mark.ts";
import { previewPullRequest } from "../workflows/pull-request/preview.ts";
import { stopOrphans } from "../workspace/mend.ts";
import { toOwner, type Caller, type Handlers } from "./caller.ts";
import { requireAnswer, syncRun, withForge } from "./sync.ts";

export const forgeHandlers: Pick<Handlers, keyof typeof forgeOperations> = {
  async topics({ project, runs }) {
    const { site, repository } = await requireHome(project);
    return (await project.forges.connect(site, { signal: runs.closing })).topics(repository, LIMITS.topics);
  },
  prPreview: async ({ runs, project }, input) => previewPullRequest(project, await runs.find(input.run), input),
  pr: toOwner("pr"),
  following: ({ runs, isAgent }, { run }) => followingOf(runs, run, isAgent),
  async sync({ runs, by }, { run: ref }) {
    const chosen = ref === undefined ? (await listRuns(runs)).runs.filter(isFollowing) : [(await runs.find(ref)).run];
    const synced: Run[] = [];
    for (const run of chosen) {
      // Another host may have just seen it merged.
      if (run.merged_commit && run.pull_request) synced.push(run);
      else {
        requireAllowed(run, "sync");
        synced.push(await syncRun(runs, run.id, by));
      }
    }
    return synced;
  },
  sendComments: toOwner("sendComments"),
  dropReply: toOwner("dropReply"),
  reply,
  mergePullRequest,
};

/** The forge is asked first, since a try that was cut short may have posted it. */
function reply(
  { runs, project, by }: Caller,
  { run: ref, comment: number, text: written }: Parsed<"reply">,
): Promise<Run> {
  return withForge(runs, ref, by, async ({ folder, run: before, sync }) => {
    const remedy = { action: "comments", target: before.id } as const;
    const to = (await readComments(folder)).find(({ comment }) => comment === number);
    if (!to) throw new VibeError("not_found", `Run ${before.id} has no comment ${number}.`, { remedy });
    const text = written ?? draftsOf(before).find(({ comment }) => comment === number)?.text;
    // A dead host's gh may still be posting.
    await stopOrphans(before);
    const run = requireAnswer(await sync());
    const posted = (await readComments(folder)).filter(({ reply_to }) => reply_to === number);
    if (posted.some((each) => text === undefined || each.text.trim() === text)) return run;
    if (text === undefined)
      throw new VibeError("invalid_input", `The agent has drafted no reply to comment ${number}. Write one.`, {
        remedy,
      });
    const { forge, repository, number: request } = await connectTo(project.forges, run, { signal: runs.closing });
    await forge.reply(repository, request, to, withMark(text, run, number));
    return sync();
  });
}

/** What is merged is the commit that the run has checked, and that the caller saw. */
function mergePullRequest({ runs, project, by }: Caller, input: Parsed<"mergePullRequest">): Promise<Run> {
  return withForge(runs, input.run, by, async ({ folder, run: before, sync }) => {
    if (before.merged_commit && before.pull_request) return before;
    requireAllowed(before, "mergePullRequest");
    const commit = input.commit ?? before.pull_request?.commit ?? "";
    const run = requireAnswer(await sync());
    if (run.pull_request?.status?.state === "merged") return run;
    const { forge, repository, number } = await connectTo(project.forges, run, { signal: runs.closing });
    const allowed = (await forge.repository(repository)).mergeMethods;
    const method = input.method ?? allowed[0] ?? "squash";
    if (allowed.length > 0 && !allowed.includes(method))
      throw new VibeError("invalid_input", `${repository} doesn't allow a ${method}. Choose ${allowed.join(" or ")}.`);
    await runs.command(folder, { name: "mergePullRequest", input: { commit, method }, by });
    await forge.merge(repository, number, { method, commit });
    return sync();
  });
}
