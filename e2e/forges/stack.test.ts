import { expect, test } from "vitest";
import { giteaSuite } from "../support/forges/index.ts";
import { gateOf, STACK_SCRIPT } from "../support/stacks.ts";
import { sceneOn } from "./scene.ts";

const RUNS = ["1a", "2a", "3a"];
const branchOf = (run: string) => `vibe/${run}-do-it`;

giteaSuite((makeForge) => {
  test(
    "a stack of three pull requests survives a change to its bottom, is retargeted, and lands in order",
    { timeout: 400_000 },
    async () => {
      const { world, forge, user } = await sceneOn(makeForge, { script: STACK_SCRIPT });
      user.host.keepWatch();
      const shown = (number: number, base: string) =>
        forge.git(forge.repository, "diff", "--name-only", `${base}...${branchOf(`${number}a`)}`);
      /** Says yes to each push until the run's branch has all of the run below, or of main. */
      const pushUpTo = async (run: string, commit: string) => {
        await expect.poll(() => world.log(run).state).toMatchObject({ status: "waiting", base_commit: commit });
        await user.approve(run);
        await forge.settled();
      };
      await user.run({ land: "pull_request" });
      await user.run({ base: "1a" });
      await user.run({ base: "2a" });

      expect(await user.approve("2a")).toMatchObject({ reason_code: "stacked" });
      await user.approve("1a");
      await world.log("2a").event("pull_request_opened");
      await gateOf(world, "3a", 1);
      await user.approve("3a");
      await world.log("3a").event("pull_request_opened");

      expect((await forge.pullRequests()).map(({ base }) => base)).toEqual(["main", branchOf("1a"), branchOf("2a")]);
      expect(await forge.log(branchOf("3a"))).toEqual(["Do it", "Do it", "Do it", "First commit"]);
      await expect(user.call("mergePullRequest", { run: "2a" })).rejects.toThrow("Merge that first");

      await user.send("Change", "1a");
      await user.approve("1a");
      await pushUpTo("2a", (await forge.tip(branchOf("1a")))!);
      await pushUpTo("3a", (await forge.tip(branchOf("2a")))!);
      expect([shown(2, branchOf("1a")), shown(3, branchOf("2a"))]).toEqual(["2a.txt", "3a.txt"]);

      for (const [index, run] of RUNS.entries()) {
        if (index > 0) await pushUpTo(run, (await forge.tip("main"))!);
        expect([(await forge.pullRequests())[index]!.base, shown(index + 1, "main")]).toEqual(["main", `${run}.txt`]);
        await user.call("mergePullRequest", { run, method: "squash" });
        await world.log(run).event("run_finished", { outcome: "merged" });
      }

      expect(forge.git(forge.repository, "log", "--format=", "--name-only", "-3", "main")).toBe(
        "3a.txt\n2a.txt\n1a.txt",
      );
      expect((await forge.files("main"))["1a.txt"]).toBe("second");
    },
  );
}, "a stack on Gitea");
