import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { tryClaim } from "../../engine/store/claim.ts";
import { forgeSuites } from "../support/forges/index.ts";
import { createWorld } from "../support/world.ts";
import { lines, writes } from "./scene.ts";

const BRANCH = "vibe/1a-the-cart-is-empty";
const said = (subject: string, more = "") => ({ say: `${more}\n\`\`\`commit\n${subject}\n\`\`\`` });

forgeSuites((makeForge) => {
  test.for([false, true])("from an issue through CI and a review to a squash merge, from a fork: %s", async (fork) => {
    const world = createWorld({
      config: { checks: ["test -f cart.txt"] },
      files: { ".github/PULL_REQUEST_TEMPLATE.md": "\ufeff## What changed\r\n\r\n## Checklist\r\n- [ ] Docs\r\n" },
      script: {
        turns: [
          [writes(lines()), said("Fill the cart\n\nIt was empty.")],
          [writes(lines("fixed")), said("Fix the first line")],
          [writes(lines("fixed", "ten")), said("Count to ten", "```reply 1\nIt is ten now.\n```")],
        ],
      },
    });
    const forge = await makeForge(world, { fork });
    // As the app would. No background host then asks the forge between the steps.
    const watch = tryClaim(join(world.project.path, ".vibe/landings/watcher"))!;
    onTestFinished(() => watch.release());
    const vibe = async (exitCode: number, ...args: string[]) => {
      await forge.settled();
      const command = await world.vibe(...args);
      expect(command, args.join(" ")).toMatchObject({ exitCode });
      return command.stdout;
    };
    const tip = async () => (await forge.tip(BRANCH, forge.origin))!;
    const issue = await forge.openIssue("stranger", "The cart is empty", "It should count.");
    await forge.comment("reviewer", issue, "Up to nine.");
    await forge.push("reviewer", {
      branch: "main",
      files: { "newer.txt": "upstream\n" },
      repository: forge.repository,
    });

    await vibe(3, "run", "--issue", String(issue), "--no-wait");
    expect(world.agent.prompts[0]).toMatch(/> It should count\.[^]*> Up to nine\./);
    expect(world.worktree().has("newer.txt")).toBe(true);

    expect(await vibe(3, "pr", "1a", "--follow")).toContain(`/${forge.repository}/pull`);
    const [request] = await forge.pullRequests();
    const { number, body } = request!;
    expect(request).toMatchObject({ title: "Fill the cart", owner: "dev", branch: BRANCH, state: "open" });
    expect(body).toMatch(
      new RegExp(`^Closes #${issue}\n\n## What changed\n\nIt was empty\\.[^]*## Checklist\n- \\[ \\] Docs`),
    );

    expect(body).not.toContain("## Task");

    await forge.setStatus(await tip(), "unit", "failed", "expected fixed, got one");
    expect(await vibe(3, "sync", "1a")).toContain("1a: Ready to push");
    expect(world.agent.prompts[1]).toContain("> expected fixed, got one");
    expect(await vibe(0, "diff", "1a", "--since-push")).toContain("-one\n+fixed\n");
    await vibe(3, "approve", "1a");

    await forge.setStatus(await tip(), "unit", "passed");
    await forge.review("reviewer", number, { comments: [{ path: "cart.txt", line: 9, text: "Why not ten?" }] });
    await vibe(3, "sync");
    expect(world.agent.prompts[2]).toMatch(
      /Comment 1 by reviewer, on cart\.txt:9.*\nThe line:\n> nine\n[^]*> Why not ten\?/,
    );
    expect(await vibe(3, "approve", "1a")).toContain("1a: A reply to post");
    expect(await forge.comments(number)).toHaveLength(1);
    await vibe(3, "reply", "1a", "1");
    expect((await forge.comments(number))[1]).toMatchObject({
      author: "dev",
      path: "cart.txt",
      text: expect.stringMatching(/^It is ten now\./),
    });

    const theirs = await forge.push("reviewer", {
      branch: BRANCH,
      files: { "docs.txt": "By hand\n" },
      message: "Add docs",
    });
    expect(await vibe(3, "sync", "1a")).toContain("Took in what reviewer pushed");
    expect([await tip(), world.worktree().read("docs.txt")]).toEqual([theirs, "By hand\n"]);
    expect((await forge.log(BRANCH, forge.origin)).slice(0, 4)).toEqual([
      "Add docs",
      "Count to ten",
      "Fix the first line",
      "Fill the cart",
    ]);

    // Only those who may write can merge.
    if (fork) await forge.merge(number, "squash");
    expect(await vibe(0, ...(fork ? ["sync", "1a"] : ["merge", "1a", "--method", "squash"]))).toContain(
      "1a: Merged into main as",
    );

    const merged = await forge.tip("main");
    expect(world.log().state).toMatchObject({ outcome: "merged", merged_commit: merged, worktree: null });
    expect([world.agent.prompts.length, (await forge.pullRequests()).length]).toEqual([3, 1]);
    await expect.poll(() => forge.issueState(issue)).toBe("closed");
    world.project.git("pull", "--quiet", fork ? "upstream" : "origin", "main");
    const why = async (place: string) => JSON.parse(await vibe(0, "why", place, "--json"));
    expect(await why("cart.txt:9")).toMatchObject({
      commit: { id: merged },
      run: { id: "1a" },
      writer: { cause: "agent" },
    });
    expect(await why("docs.txt:1")).toMatchObject({ run: { id: "1a" }, writer: { cause: "branch" } });
    expect(JSON.parse(await vibe(0, "history", "--json")).total.results).toMatchObject({ merged: 1, pull_request: 0 });

    const stored = await world.spawn("grep", ["-rlF", forge.token, world.project.path, world.data.path]).ended;
    expect(stored).toMatchObject({ exitCode: 1, stdout: "" });
  });
});
