import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { createInterface } from "node:readline";
import { expect, test } from "vitest";
import { serve } from "../server/serve.ts";
import { until } from "../support/until.ts";
import type { World } from "../support/world.ts";
import {
  AGENT,
  benchWorld,
  mediansOf,
  percentile,
  promptFor,
  reportLimit,
  reportMargin,
  reportRatio,
} from "./measure.ts";

const FOLLOW_UPS = 40;
/** The agent's one chunk is the time at which it got the prompt. */
const PROMPT = promptFor({ gapMs: 1 });

function largeWorld(size = 5000): World {
  const world = benchWorld();
  const files = Array.from({ length: size }, (_, index) => [
    `src/part${index % (size / 50)}/file${index}.ts`,
    `export const value = ${index};\n`.repeat(40),
  ]);
  world.project.write(Object.fromEntries(files));
  world.project.git("add", "--all");
  world.project.git("-c", "gc.auto=0", "commit", "--quiet", "--message", "Add the files");
  world.project.write({ "src/part0/file0.ts": "edited\n", "new.ts": "new\n" });
  return world;
}

const timesIn = (text: string) => text.split(";").slice(0, -1).map(Number);

/** @param work Gives the time at which it was done. */
const timed = (work: () => Promise<number>) => async () => {
  const start = Date.now();
  return { seconds: ((await work()) - start) / 1000, mebibytes: 0 };
};

/** The least that any client must do: a worktree, an agent, a conversation and a prompt. */
async function bareClient(world: World, folder: string): Promise<number> {
  world.project.git("worktree", "add", "--quiet", "--detach", folder);
  const agent = spawn(process.execPath, [AGENT], { cwd: folder, env: world.env });
  const lines = createInterface(agent.stdout)[Symbol.asyncIterator]();
  let reply;
  for (const [id, method] of ["initialize", "session/new", "session/prompt"].entries()) {
    agent.stdin.write(`${JSON.stringify({ jsonrpc: "2.0", id, method, params: { prompt: [{ text: PROMPT }] } })}\n`);
    reply = JSON.parse((await lines.next()).value);
  }
  agent.stdin.end();
  await once(agent, "exit");
  return timesIn(reply.params.update.content.text)[0];
}

test("a question's way to the agent", async () => {
  const world = largeWorld();
  const { client } = await serve(world);
  let tasks = 0;
  const asked = (ask: () => Promise<unknown>) =>
    timed(async () => {
      const log = world.log(`${++tasks}a`);
      await ask();
      await log.status("done");
      return timesIn(log.text)[0];
    });
  const [inServer, byCommand, bare] = await mediansOf(
    asked(() => client.call("ask", { prompt: PROMPT })),
    asked(() => world.vibe("ask", PROMPT, "--json")),
    timed(() => bareClient(world, world.root.file(`bare-${tasks}`))),
  );
  reportMargin("A question to the agent, in 5,000 files, against a bare client", inServer, bare, 0.5);
  reportMargin("The same from `vibe ask`, with the command's own start", byCommand, bare, 0.5);
});

test("a task's way to the agent, in a large repository", async () => {
  const world = largeWorld(50_000);
  world.project.git("gc", "--quiet");
  const { client } = await serve(world);
  let tasks = 0;
  const started = timed(async () => {
    const log = world.log(`${++tasks}a`);
    await client.call("create", { prompt: PROMPT });
    await log.gate();
    return timesIn(log.text)[0];
  });
  const added = timed(async () => {
    world.project.git("worktree", "add", "--quiet", "--detach", world.root.file(`bare-${tasks}`));
    return Date.now();
  });
  // Neither may pay for writing out the files of the other.
  const afterSync = (measure: typeof added) => () => {
    execFileSync("sync");
    return measure();
  };
  const [own, bare] = await mediansOf(afterSync(started), afterSync(added));
  reportRatio("From Start to the first prompt, in 50,000 files, against `git worktree add`", "seconds", own, bare, 1.2);
});

test.for([
  ["a small project", benchWorld],
  ["5,000 files", () => largeWorld()],
] as const)("a follow-up's way to an idle agent, in %s", async ([size, make]) => {
  const world = make();
  const { client } = await serve(world);
  const log = world.log();
  const sent: number[] = [];
  await client.call("create", { prompt: PROMPT });
  for (let gates = 1; gates <= FOLLOW_UPS + 1; gates++) {
    await until(
      () => log.all("approval_requested").length === gates,
      () => "the gate",
    );
    sent.push(Date.now());
    if (gates <= FOLLOW_UPS) await client.call("send", { run: "1a", text: PROMPT });
  }
  expect(log.all("agent_started")).toHaveLength(1);
  const delays = timesIn(log.text)
    .slice(1)
    .map((time, index) => time - sent[index]);
  reportLimit(`A follow-up to an idle agent, in ${size}, p95`, percentile(delays, 95), 100);
});
