// Changes that leave by a remote.
import { expect } from "vitest";
import { draftsOf } from "../../../engine/contract/parts/discussion.ts";
import { isWaiting } from "../../../engine/contract/run.ts";
import { lines, writes } from "../../forges/scene.ts";
import type { MakeForge, TestForge } from "../../support/forges/index.ts";
import { World } from "../../support/world.ts";
import { approve, gateOf, inChapters, type Chapter, type Scene } from "../kills/chapters.ts";
import type { Story } from "../kills/trial.ts";
import { expectTidy } from "./checkout.ts";

/** What happens between the events of a turn and of a check is the other stories' to show. */
const BUT_A_TURN = /^(?!agent_|tool_|usage_|options_|phase_|validation_|setup_|run_created|recovering|interrupted)/;

const SCRIPT = {
  replies: [
    { to: "Do it", steps: [writes(lines())] },
    { to: "RED", steps: [writes(lines("fixed"))] },
    { to: "Why not ten?", steps: [writes(lines("fixed", "ten")), { say: "```reply 1\nIt is ten now.\n```" }] },
    { to: "- other.txt", steps: [writes("both\n", "other.txt")] },
    { to: "A wish", steps: [{ say: "```reply 3\nNo.\n```" }] },
  ],
};

/** A chapter that begins with something on the forge, and lasts until asking it brings nothing new. */
function newsOn(forge: TestForge, before?: Chapter["before"]): Chapter {
  let quietAt: number | undefined;
  return {
    before,
    async act({ host, run }) {
      if (!isWaiting(run)) return approve(host, run);
      await forge.settled();
      await host.call("sync", { run: run.id });
      quietAt = run.seq;
    },
    isOver: ({ run }) => run.seq === quietAt,
  };
}

/** An issue becomes a pull request, which meets red CI, a review, a stranger, a push, a conflict and an outage. */
export const following = (makeForge: MakeForge): Story => ({
  name: "a followed pull request",
  sweeps: BUT_A_TURN,
  async begin() {
    const world = new World({ script: SCRIPT, user: { push_ci_fixes: true } });
    const forge = await makeForge(world);
    const issue = String(await forge.openIssue("reviewer", "Empty", "Fill it."));
    const news = (before?: Chapter["before"]) => newsOn(forge, before);
    const branchOf = ({ run }: Scene) => run.pull_request!.branch;

    const chapters: Chapter[] = [
      {
        act: ({ host }) => host.call("create", { prompt: "Do it", issue, land: "pull_request" }),
        logs: { type: "run_created" },
      },
      news(),
      news(async (scene) => forge.setStatus((await forge.tip(branchOf(scene)))!, "unit", "failed", "RED")),
      news(() => forge.review("reviewer", 2, { comments: [{ path: "cart.txt", line: 9, text: "Why not ten?" }] })),
      {
        act: ({ host, run }) => host.call("reply", { run: run.id, comment: 1 }),
        isOver: ({ run }) => draftsOf(run).length === 0,
      },
      news(() => forge.comment("stranger", 2, "A wish")),
      {
        before: () => expect(world.agent.prompts.join()).not.toContain("A wish"),
        act: ({ host, run }) => host.call("sendComments", { run: run.id, comments: [3] }),
        logs: { type: "comments_released" },
      },
      { act: ({ host, run }) => host.call("dropReply", { run: run.id, comment: 3 }), logs: { type: "reply_dropped" } },
      news(() => forge.fail("offline")),
      news(() => forge.fail(undefined)),
      news((scene) => forge.push("reviewer", { branch: branchOf(scene), files: { "other.txt": "on the branch\n" } })),
      news(() => forge.push("reviewer", { branch: "main", files: { "other.txt": "on main\n" } })),
      { act: ({ host, run }) => host.call("mergePullRequest", { run: run.id }), isOver: ({ run }) => run.outcome },
    ];

    return inChapters(world, chapters, {
      async checkEnding([run]) {
        const log = world.log(run!.id);
        expect(run).toMatchObject({ outcome: "merged", merged_commit: await forge.tip("main") });
        expect(await forge.pullRequests()).toHaveLength(1);
        expect(await forge.files("main")).toMatchObject({
          "cart.txt": lines("fixed", "ten").trim(),
          "other.txt": "both",
        });
        expect(forge.git(forge.repository, "rev-list", "--count", "--first-parent", run!.pull_request!.branch)).toBe(
          "6",
        );
        const told = log.all("message_queued").map(({ kind }) => kind);
        expect(told).toEqual(["forge_context", "ci_failure", "comments", "comments", "conflict"]);
        const authors = ["reviewer", "dev", "stranger"];
        expect(log.all("comment_seen").map(({ author }) => author)).toEqual(authors);
        expect((await forge.comments(2)).map(({ author }) => author)).toEqual(["stranger", "reviewer", "dev"]);
        expectTidy(world);
      },
    });
  },
});

/** A run adds to a colleague's pull request, and then stops following it. */
export const adopting = (makeForge: MakeForge): Story => ({
  name: "a colleague's pull request",
  sweeps: /^(forge_|pull_request_|push_|branch_|work_kept)/,
  async begin() {
    const world = new World({ script: SCRIPT });
    const forge = await makeForge(world);
    const theirs = { branch: "patch", files: { "theirs.txt": "x\n" }, title: "A patch" };
    const pr = String(await forge.openPullRequest("reviewer", theirs));

    const chapters: Chapter[] = [
      {
        act: ({ host }) => host.call("create", { prompt: "Do it", pr, land: "pull_request" }),
        logs: { type: "run_created" },
      },
      newsOn(forge),
      { act: ({ host, run }) => host.call("pr", { run: run.id, follow: false }), isOver: ({ run }) => run.outcome },
    ];

    return inChapters(world, chapters, {
      async checkEnding([run]) {
        expect(run).toMatchObject({ outcome: "pull_request", pull_request: { commit: await forge.tip("patch") } });
        expect(await forge.pullRequests()).toMatchObject([{ state: "open" }]);
        expect(await forge.log("patch")).toHaveLength(3);
        expect(await forge.files("patch")).toMatchObject({ "theirs.txt": "x", "cart.txt": lines().trim() });
        expectTidy(world);
      },
    });
  },
});

/** A run's branch is pushed to a remote on no forge. */
export const pushing: Story = {
  name: "a push",
  sweeps: /^(pull_request_|push_|branch_|work_kept)/,
  async begin() {
    const world = new World({ script: SCRIPT });
    const remote = world.folder("remote");
    remote.git("clone", "--quiet", "--bare", world.project.path, ".");
    world.project.git("remote", "add", "origin", remote.path);

    const chapters: Chapter[] = [
      { act: ({ host }) => host.call("create", { prompt: "Do it" }), logs: { type: "run_created" } },
      {
        act: ({ host, run }) => host.call("pr", { run: run.id, approval: gateOf(run)!.id, branch: "pushed" }),
        logs: { type: "pull_request_requested" },
      },
    ];

    return inChapters(world, chapters, {
      checkEnding([run]) {
        expect(run!.outcome, run!.reason ?? "").toBe("pushed");
        expect(remote.git("rev-list", "--count", "main..pushed")).toBe("1");
        expect(remote.git("show", "pushed:cart.txt")).toBe(lines().trim());
        expectTidy(world);
      },
    });
  },
};
