import { readdirSync } from "node:fs";
import { expect, onTestFinished, test, vi } from "vitest";
import { LIMITS } from "../../engine/contract/limits.ts";
import type { Notification } from "../../engine/contract/notification.ts";
import { runNotifyCommand } from "../../engine/system/notify-command.ts";
import { serve } from "../server/serve.ts";
import { parseJsonLines } from "../support/json-lines.ts";
import { builds, proposes } from "../support/plans.ts";
import { until } from "../support/until.ts";
import { userOf } from "../support/user.ts";
import { createWorld, type World } from "../support/world.ts";

const RECORD = "cat >> told.jsonl";

/** All that the command was told, once every host and every command has ended. */
async function toldIn(world: World): Promise<Notification[]> {
  await until(
    () => world.processes().length === 0,
    () => `${JSON.stringify(world.processes())} to end`,
  );
  const told: Notification[] = world.home.has("told.jsonl") ? parseJsonLines(world.home.read("told.jsonl")) : [];
  return told.toSorted((first, second) => first.run.seq - second.run.seq);
}

test("a lone command tells of a gate and of the end, with no forge's token, and doesn't wait for it", async () => {
  const forges = [{ kind: "gitea", url: "https://git.example", token_env: "OWN_TOKEN" } as const];
  const notify = `until [ -e go ]; do sleep 0.05; done; env > env.txt; ${RECORD}`;
  const world = createWorld({ user: { notify, forges } });
  Object.assign(world.env, { GH_TOKEN: "dummy-github", OWN_TOKEN: "dummy-gitea", NTFY_TOPIC: "mine" });

  expect((await world.vibe("run", "Say $(touch ran) in 語", "--no-wait")).exitCode).toBe(3);
  expect((await world.vibe("approve", "1a")).exitCode).toBe(0);
  world.home.write({ go: "" });

  const project = { name: "project", root: world.project.path };
  expect(await toldIn(world)).toMatchObject([
    { event: "needs_you", text: "project 1a: Ready to merge (Say $(touch ran) in 語)", project, link: null },
    { event: "ended", run: { id: "1a", status: "done", outcome: "merged" } },
  ]);
  expect(world.home.has("ran")).toBe(false);
  expect(world.home.read("env.txt")).toContain("NTFY_TOPIC=mine");
  expect(world.home.read("env.txt")).not.toContain("dummy-");
  expect(readdirSync(world.data.path).join()).not.toContain("notif");
});

test("with two servers up, a background host's death, its recovery and the rest are each told once", async () => {
  const turns = [[{ wait: "killed" }, { write: "a.txt", text: "a" }], [{ write: "a.txt", text: "a" }]];
  const world = createWorld({ user: { notify: RECORD }, script: { turns } });
  const servers = await Promise.all([serve(world), serve(world, { flags: ["--public-url", "https://box.example"] })]);
  await world.vibe("run", "Work", "--detach");
  await world.agent.reached("killed");

  process.kill(world.processes().find(({ command }) => command.endsWith("background"))!.pid, "SIGKILL");
  await world.log().status("interrupted");
  world.agent.signal("killed");
  await servers[0].client.call("resume", { run: "1a" });
  await world.log().gate();
  await servers[1].client.call("approve", { run: "1a", approval: world.log().state.approvals[0]!.id });
  await world.log().status("done");
  await Promise.all(servers.map(({ command }) => command.stop()));

  const told = await toldIn(world);
  expect(told.map(({ event, run }) => `${event} ${run.status}`)).toEqual([
    "needs_you interrupted",
    "needs_you waiting",
    "ended done",
  ]);
  expect(told[0]!.link).toBe(`https://box.example/?project=${servers[1].api.split("/").at(-1)}#/runs/1a`);
});

test("a subtask is told of when it needs a person, and not when it lands on its parent", async () => {
  const asks = { to: builds("b").to, steps: [{ run: "echo hello", ask: true }, ...builds("b").steps] };
  const replies = [proposes([{ id: "a" }, { id: "b", after: ["a"] }]), builds("a"), asks];
  const world = createWorld({ user: { notify: RECORD }, script: { replies } });
  const user = await userOf(world);
  user.host.keepWatch();
  await user.run({ workflow: "split" });
  await user.approve();
  await world.log("3a").status("waiting");
  await user.approve("3a");
  await world.log().event("approval_requested", { kind: "merge" });
  await user.host.close();

  expect(
    (await toldIn(world)).map(({ event, run }) => `${event} ${run.id} ${run.approvals[0]?.kind}`).toSorted(),
  ).toEqual(["needs_you 1a merge", "needs_you 1a plan", "needs_you 3a permission"]);
});

test("a project's own notify is ignored", async () => {
  const world = createWorld({ files: { ".vibe/config.json": { notify: RECORD } } });
  const { stdout, stderr } = await world.vibe("run", "Work", "--gates", "none");
  expect(stdout + stderr).toMatch(/"notify".* ignored/);
  expect(await toldIn(world)).toEqual([]);
});

test("an agent can't run a command of its own as a notification", async () => {
  const world = createWorld();
  world.env.VIBE_RUN = "1a";
  expect(await world.vibe("notify", "touch ran")).toMatchObject({ exitCode: 2 });
  expect(world.home.has("ran")).toBe(false);
});

test("a command that fails leaves the run alone, and doctor says why until it next works", async () => {
  const world = createWorld({ user: { notify: "[ -e fixed ] || { echo No such topic >&2; exit 7; }" } });
  const noted = async () => {
    await toldIn(world);
    return (await world.user.call("doctor", {})).find(({ subject }) => subject === "Notify")?.message;
  };
  expect(await world.user.run()).toMatchObject({ status: "waiting" });
  expect(await noted()).toContain('your "notify" command exited with code 7. No such topic');

  world.home.write({ fixed: "" });
  await world.user.approve();
  expect(await noted()).toBeUndefined();
});

test("a command that hangs is stopped at the limit, with what it started", async () => {
  const world = createWorld();
  vi.useFakeTimers({ toFake: ["setTimeout", "clearTimeout"] });
  onTestFinished(() => void vi.useRealTimers());
  const running = runNotifyCommand("sleep 900 & touch began; wait", "{}", world.env);
  await until(
    () => world.home.has("began"),
    () => "the command to begin",
  );

  vi.advanceTimersByTime(LIMITS.notifyMs);

  expect(await running).toBe("was stopped after 30 seconds.");
  expect(world.processes()).toEqual([]);
});
