import { afterAll, expect, test } from "vitest";
import { giteaSuite, whyNot } from "../support/forges/index.ts";
import { clusterRunner } from "../support/runners/cluster.ts";
import { runnerSuites, RUNNERS_APART } from "../support/runners/index.ts";
import { sandboxRunner } from "../support/runners/sandbox.ts";
import { sshRunner } from "../support/runners/sshd.ts";
import { suite } from "../support/suite.ts";
import { play, Tally, TYPES } from "./kills/play.ts";
import type { Story } from "./kills/trial.ts";
import { history } from "./stories/history.ts";
import { subtasks, waiting } from "./stories/order.ts";
import { adopting, following, pushing } from "./stories/remotes.ts";
import { inCluster, inSandbox, overSsh } from "./stories/runners.ts";
import { talk } from "./stories/talk.ts";
import { trying } from "./stories/trying.ts";
import { work } from "./stories/work.ts";

/** At random. The sweeps come on top. */
const KILLS = Number(process.env.VIBE_TEST_KILLS ?? 20);
const SEED = Number(process.env.VIBE_TEST_SEED ?? 1);

const total = new Tally();
const report = (name: string, tally: Tally) => process.stdout.write(`Seed ${SEED}, ${name}: ${tally.toString()}.\n`);

/** @param percent Its share of the random kills. */
function killIn(story: Story, percent: number): void {
  const kills = Math.floor((KILLS * percent) / 100);
  test(`kills in ${story.name} lose nothing`, { timeout: 900_000 + kills * 20_000 }, async () => {
    const tally = new Tally();
    await play(story, SEED, kills, tally).finally(() => {
      report(story.name, tally);
      total.add(tally);
    });
  });
}

afterAll(() => void report("in all", total));

killIn(work, 24);
killIn(talk, 10);
killIn(history, 20);
killIn(trying, 8);
killIn(waiting, 8);
killIn(subtasks, 10);
killIn(pushing, 2);
giteaSuite((makeForge) => {
  killIn(following(makeForge), 10);
  killIn(adopting(makeForge), 2);
});
runnerSuites([sshRunner], () => killIn(overSsh, 3));
runnerSuites([sandboxRunner], () => killIn(inSandbox, 2));
runnerSuites([clusterRunner], () => killIn(inCluster, 1));

suite("all the stories", RUNNERS_APART.find((runner) => runner.whyNot)?.whyNot ?? whyNot("gitea"), () => {
  test("a host was killed after every type of event", () => {
    expect(TYPES.filter((type) => !total.types.has(type))).toEqual([]);
  });
});
