import { expect, test } from "vitest";
import { RunEvent, type EventType } from "../../engine/contract/events.ts";
import { draftsOf } from "../../engine/contract/parts/discussion.ts";
import { isWaiting, isWorking, type Run } from "../../engine/contract/run.ts";
import { DoomedHost, NEVER } from "../faults/doomed-host.ts";
import { forgeSuites, giteaSuite, type TestForge } from "../support/forges/index.ts";
import { createWorld, type World } from "../support/world.ts";
import { BRANCH, followedOn, lines, sceneOn, writes } from "./scene.ts";

/** What happens between the events of a turn and of a check is `faults/kills.test.ts`'s to show. */
const OF_A_TURN = /^(agent_|tool_|usage_|options_|phase_|validation_|setup_|run_created|recovering|interrupted)/;
const TYPES = RunEvent.options.map(({ shape }) => shape.type.value).filter((type) => !OF_A_TURN.test(type));

const SCRIPT = {
  replies: [
    { to: "Do it", steps: [writes(lines())] },
    { to: "RED", steps: [writes(lines("fixed"))] },
    { to: "Why not ten?", steps: [writes(lines("fixed", "ten")), { say: "```reply 1\nIt is ten now.\n```" }] },
    { to: "- other.txt", steps: [writes("both\n", "other.txt")] },
  ],
};

/** Whatever the user and their colleague would do next, going by the log alone. False once the run is done. */
async function act(host: DoomedHost, world: World, forge: TestForge, moves: (() => Promise<unknown>)[], issue: string) {
  const [run] = await host.call("list", {});
  const [approval] = run?.approvals ?? [];
  const target = { run: "1a" };
  if (!run) await host.call("create", { prompt: "Do it", issue, land: "pull_request" });
  else if (run.status === "done") return false;
  else if (isWorking(run)) await host.passed(run.seq);
  else if (approval) await host.call("approve", { ...target, approval: approval.id });
  else if (!isWaiting(run)) await resume(host, run);
  else if (draftsOf(run).length > 0) await host.call("reply", { ...target, comment: 1 });
  else {
    await forge.settled();
    await host.call("sync", target);
    if (world.log().state.seq === run.seq) await (moves.shift()?.() ?? host.call("mergePullRequest", target));
  }
  if (!run) host.follow("1a");
  return true;
}

function resume(host: DoomedHost, run: Run): Promise<Run> {
  expect(run, run.reason ?? "").toMatchObject({ status: "interrupted" });
  return host.call("resume", { run: run.id });
}

giteaSuite((makeForge) => {
  test(
    "a host that is killed at each step opens one pull request, and loses or repeats no comment",
    { timeout: 600_000 },
    async () => {
      const world = createWorld({ script: SCRIPT });
      const forge = await makeForge(world);
      const issue = String(await forge.openIssue("reviewer", "Empty", "Fill it."));
      const moves = [
        async () => forge.setStatus((await forge.tip(BRANCH))!, "unit", "failed", "RED"),
        () => forge.review("reviewer", 2, { comments: [{ path: "cart.txt", line: 9, text: "Why not ten?" }] }),
        () => forge.push("reviewer", { branch: BRANCH, files: { "other.txt": "on the branch\n" } }),
        () => forge.push("reviewer", { branch: "main", files: { "other.txt": "on main\n" } }),
      ];
      // After each of the colleague's moves, the host is killed once more at every type of event.
      const killedAt = new Set<EventType>();
      let left = new Set<EventType>();
      for (let movesLeft = -1, isKilled = true; isKilled;) {
        const before = world.log().types.length;
        if (moves.length !== movesLeft) left = new Set(TYPES);
        movesLeft = moves.length;
        isKilled = await new DoomedHost(world, { events: [...left] }).live(async (host) => {
          if (before > 0) host.follow("1a");
          while ((await act(host, world, forge, moves, issue)) && moves.length === movesLeft);
        });
        for (const type of isKilled ? world.log().types.slice(before) : []) if (left.delete(type)) killedAt.add(type);
        isKilled ||= world.log().state.status !== "done";
      }

      expect(world.log().state).toMatchObject({ outcome: "merged", merged_commit: await forge.tip("main") });
      expect(await forge.pullRequests()).toHaveLength(1);
      expect(await forge.files("main")).toMatchObject({
        "cart.txt": lines("fixed", "ten").trim(),
        "other.txt": "both",
      });
      expect(forge.git(forge.repository, "rev-list", "--count", "--first-parent", BRANCH)).toBe("6");
      expect(
        world
          .log()
          .all("message_queued")
          .map(({ kind }) => kind),
      ).toEqual(["forge_context", "ci_failure", "comments", "conflict"]);
      expect((await forge.comments(2)).map(({ author }) => author)).toEqual(["reviewer", "dev"]);
      expect([...killedAt]).toEqual(
        expect.arrayContaining([
          "forge_fetched",
          "push_started",
          "pull_request_opened",
          "pull_request_seen",
          "comment_seen",
          "reply_drafted",
          "branch_updated",
          "branch_moved",
          "commits_taken_in",
          "forge_merge_requested",
          "merged",
        ]),
      );
    },
  );
}, "the whole story");

forgeSuites((makeForge) => {
  test.for(["before", "after"] as const)("killed %s the forge opens it, the run has one pull request", async (when) => {
    const { world, forge, user } = await sceneOn(makeForge);
    const { approvals } = await world.user.run();
    const hold = forge.hold("POST", /\/pulls$/, when);
    const host = new DoomedHost(world, NEVER);
    await host.call("pr", { run: "1a", approval: approvals[0]!.id, follow: true });
    await hold.reached;
    await host.kill();
    hold.drop();

    expect(await user.resume()).toMatchObject({ reason_code: "pull_request", pull_request: { number: 1 } });
    expect(await forge.pullRequests()).toHaveLength(1);
    expect(await forge.log(BRANCH)).toHaveLength(2);
  });

  test.for(["before", "after"] as const)("killed %s the forge takes a reply, it is posted once", async (when) => {
    const { world, forge, user, sync } = await followedOn(makeForge, { turns: [[{ say: "```reply 1\nYes.\n```" }]] });
    await forge.comment("reviewer", 1, "Sure?");
    await sync();
    const hold = forge.hold("POST", /\/comments$/, when);
    const host = new DoomedHost(world, NEVER);
    const replying = host.live(() => host.call("reply", { run: "1a", comment: 1 }));
    await hold.reached;
    await host.kill();
    await replying;
    hold.drop();

    await Promise.all([
      user.call("reply", { run: "1a", comment: 1 }),
      world.user.call("reply", { run: "1a", comment: 1 }),
    ]);

    expect((await forge.comments(1)).map(({ author }) => author)).toEqual(["reviewer", "dev"]);
    expect([draftsOf(await sync()), world.agent.prompts.length]).toEqual([[], 2]);
  });
});
