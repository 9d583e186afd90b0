import { expect } from "vitest";
import type { Run } from "../../../engine/contract/run.ts";
import { SITE } from "../../support/services.ts";
import { World } from "../../support/world.ts";
import { approve, inChapters, type Chapter, type Scene } from "../kills/chapters.ts";
import type { Story } from "../kills/trial.ts";
import { expectTidy } from "./checkout.ts";

const OPTIONS = {
  files: SITE.files,
  config: { ...SITE.config, checks: ["[ -f code -o ! -f a.test ]"], tests: ["*.test"] },
  script: {
    replies: [
      {
        to: "Do it",
        steps: [{ shell: "touch a.test {run}.txt; echo 1 > code" }, { run: "sleep 600 > /dev/null 2>&1 &" }],
      },
    ],
  },
};

/** Leaves a job of each kind that outlasts a hang-up. */
const BUSY = "(trap '' HUP; exec sleep 900) & setsid sleep 901 & touch ~/busy; sleep 902\r";

/** A person tries one change, with its evidence, a dev server and a shell, and lands another despite its checks. */
export const trying: Story = {
  name: "trying a change",
  sweeps: /^(service_|dev_|processes_|checks_(requested|waived|excused)|trial_|base_checked|evidence_|tests_tried)/,
  async begin() {
    const world = new World(OPTIONS);
    let mayBeStopped = false;
    /** The types of the events after the first of this type. */
    const after = ({ id }: Run, type: string) => {
      const { types } = world.log(id);
      return types.slice(types.findIndex((each) => each === type));
    };
    const serve = async ({ host, run: { id: run } }: Scene) => {
      const { service } = await host.call("dev", { run });
      await host.until(() => world.log(run).all("dev_probed", { service }).length > 0, "the dev server");
    };
    const hasVerdict = (id: string) => world.log(id).state.tests_fail_without_change;

    const chapters: Chapter[] = [
      { act: ({ host }) => host.call("create", { prompt: "Do it" }), logs: { type: "run_created" } },
      {
        act: ({ host, run }) => host.call("check", { run: run.id }),
        logs: { type: "checks_requested" },
        after: ({ run }) => expect(after(run, "checks_requested")).toContain("checks_passed"),
      },
      {
        // A gate needs no host, so nobody takes up a trial that was cut short.
        async act({ host, run: { id: run } }) {
          await host.call("check", { run });
          await host.until(() => hasVerdict(run) === true, "the verdict on the tests");
        },
        isOver: ({ run }) => run.tests_fail_without_change,
        after: ({ run }) => expect(run.status).toBe("waiting"),
      },
      { act: serve, isOver: ({ run }) => world.log(run.id).types.includes("dev_probed") },
      {
        async act({ host, run }) {
          const { id: shell } = await host.call("shell", { run: run.id });
          await host.call("typeInShell", { shell, text: BUSY });
          await host.until(() => world.home.has("busy"), "the shell's jobs");
        },
        isOver: () => world.home.has("busy"),
      },
      {
        async act(scene) {
          await serve(scene);
          mayBeStopped = true;
          await scene.host.call("stopDev", { run: scene.run.id });
        },
        logs: { type: "service_ended", kind: "dev", failed: false },
        after: ({ run }) => expect(run).toMatchObject({ status: "waiting", dev: { state: "stopped" } }),
      },
      { act: ({ host, run }) => approve(host, run), isOver: ({ run }) => run.outcome },
      {
        act: ({ host }) => host.call("create", { prompt: "Do it", checks: ["false"] }),
        isOver: ({ runs }) => runs[1],
      },
      {
        act: ({ host, runs }) => host.call("approve", { run: runs[1]!.id, despite_checks: true }),
        logs: { type: "checks_waived" },
      },
    ];

    return inChapters(world, chapters, {
      checkRecovered([run]) {
        if (run?.dev && !mayBeStopped) expect(run).toMatchObject({ status: "waiting", dev: { state: "failed" } });
      },
      checkEnding([tried, waived]) {
        expect([tried, waived]).toMatchObject([
          { outcome: "merged" },
          { outcome: "merged", checks: [{ waived: true }] },
        ]);
        expect([world.landings(tried!.id).length, world.landings(waived!.id).length]).toEqual([1, 1]);
        expect([...after(tried!, "checks_requested"), ...after(waived!, "checks_waived")]).not.toContain(
          "turn_started",
        );
        expectTidy(world);
      },
    });
  },
};
