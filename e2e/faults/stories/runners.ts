// A run whose programs are in a clone on a runner.
import { expect } from "vitest";
import { isWorking } from "../../../engine/contract/run.ts";
import { processesWith } from "../../support/processes.ts";
import { asAdmin, clusterRunner, podSeeing } from "../../support/runners/cluster.ts";
import { moveTo } from "../../support/runners/index.ts";
import { sandboxRunner } from "../../support/runners/sandbox.ts";
import { sshRunner } from "../../support/runners/sshd.ts";
import type { JoinedRunner } from "../../support/runners/test-runner.ts";
import type { Step } from "../../support/scripted-agent.ts";
import { until } from "../../support/until.ts";
import { World } from "../../support/world.ts";
import { approve, gateOf, inChapters, type Chapter } from "../kills/chapters.ts";
import type { Story, Trial } from "../kills/trial.ts";
import { expectTidy } from "./checkout.ts";

const SWEEPS = /^(place_|sandbox_|setup_finished|turn_finished|committed|teardown_|work_kept|files_kept)/;

const FIRST: Step[] = [{ shell: "cat built > first.txt" }, { daemon: "sleep 986" }];
const SECOND: Step[] = [{ tool: "Hold" }, { wait: "lost" }, { shell: "cat first.txt built > second.txt" }];

const newWorld = () =>
  new World({
    files: { ".gitignore": "built\n" },
    config: { setup: ["echo built > built"], checks: ["test -s first.txt"], teardown: ["true"] },
    script: {
      replies: [
        { to: "Do it", steps: FIRST },
        { to: "Go on", steps: SECOND },
      ],
    },
  });

const create: Chapter = { act: ({ host }) => host.call("create", { prompt: "Do it" }), logs: { type: "run_created" } };

/** The place is removed in the second turn. */
export const overSsh: Story = {
  name: "a run over SSH",
  sweeps: SWEEPS,
  async begin() {
    const world = newWorld();
    const runner = await moveTo(sshRunner, world);
    let isLost = false;
    const isHolding = (run: string) => {
      const { types } = world.log(run);
      return types.lastIndexOf("tool_returned") > types.lastIndexOf("run_queued");
    };
    const loseThePlace: Chapter = {
      act: ({ host, run }) =>
        run.reason_code === "runner_lost"
          ? host.call("resume", { run: run.id })
          : host.call("send", { run: run.id, text: "Go on" }),
      async whileWorking({ host, run }) {
        if (isLost) return host.changed([run]);
        await host.until(() => isHolding(run.id) || !isWorking(world.log(run.id).state), "the second turn");
        await runner.destroy!();
        isLost = true;
        world.agent.signal("lost");
      },
      isOver: ({ run }) => isLost && gateOf(run),
      after({ run }) {
        expect(world.log(run.id).all("place_lost").length).toBeLessThanOrEqual(1);
        expect(world.worktree(run.id).read("second.txt")).toBe("built\nbuilt\n");
      },
    };
    return trialOn(world, runner, [create, loseThePlace]);
  },
};

/** The agent tries to write to the user's checkout. */
export const inSandbox: Story = {
  name: "a run in the sandbox",
  sweeps: SWEEPS,
  async begin() {
    const world = newWorld();
    const stray = { shell: `touch ${world.project.file("planted")}; true` };
    world.agent.follow({ replies: [{ to: "Do it", steps: [stray, ...FIRST] }] });
    const after: Chapter["after"] = ({ run }) => {
      expect(world.log(run.id).all("sandbox_blocked").length).toBeLessThanOrEqual(1);
      expect(world.project.has("planted")).toBe(false);
    };
    return trialOn(world, await moveTo(sandboxRunner, world), [{ ...create, after }]);
  },
};

/** The pod is pending until the node gets a label. */
export const inCluster: Story = {
  name: "a run in a pod",
  sweeps: /^place_/,
  async begin() {
    const world = newWorld();
    const runner = await moveTo(clusterRunner, world);
    const labels = { [runner.namespace]: "yes" };
    runner.configure({ pod: { ...podSeeing(runner.seen), nodeSelector: labels } });
    const whileWorking: Chapter["whileWorking"] = async ({ host, run }) => {
      if (run.place.waiting) await asAdmin("PATCH", "/api/v1/nodes/localhost", { metadata: { labels } });
      await host.changed([run]);
    };
    return trialOn(world, runner, [{ ...create, whileWorking }]);
  },
};

/** The chapters, and then a merge. */
function trialOn(world: World, runner: JoinedRunner, chapters: Chapter[]): Trial {
  const land: Chapter = { act: ({ host, run }) => approve(host, run), isOver: ({ run }) => run.outcome };
  return inChapters(world, [...chapters, land], {
    async checkRecovered([run]) {
      // The runner's processes are this machine's, whatever their namespace.
      const folders = run
        ? world
            .log(run.id)
            .all("place_entered")
            .map(({ folder }) => folder)
        : [];
      const left = () => processesWith("VIBE_PROJECT", (value) => folders.includes(value));
      await until(
        () => left().length === 0,
        () => `the end of ${JSON.stringify(left())} on the runner`,
      );
    },
    async checkEnding([run]) {
      expect([run!.outcome, world.landings(run!.id).length]).toEqual(["merged", 1]);
      expect(world.project.read("first.txt")).toBe("built\n");
      await expect.poll(runner.places).toEqual([]);
      expectTidy(world);
    },
  });
}
