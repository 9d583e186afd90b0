import { cpSync, existsSync, mkdirSync, readFileSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { dirname } from "node:path";
import { expect, onTestFinished, test, vi } from "vitest";
import { notifyEventOf } from "../../engine/contract/notification.ts";
import type { Input } from "../../engine/contract/operations.ts";
import { openEveryProject } from "../../engine/host/every-project.ts";
import { ScheduleFolder } from "../../engine/store/schedules.ts";
import { passingUserOf } from "../support/user.ts";
import { createWorld, type World, type WorldOptions } from "../support/world.ts";

const IDLE = { script: { turns: [[{ say: "All is up to date." }]] } };

/** The clock goes on from there. */
const setClock = (time: string) => vi.setSystemTime(new Date(`2020-01-${time}:00Z`));

/** A world on 1 January, with a schedule for 06:00 each day. */
async function scheduled(options?: WorldOptions, task: Partial<Input<"addSchedule">> = {}) {
  const world = createWorld(options);
  vi.useFakeTimers({ toFake: ["Date"], shouldAdvanceTime: true });
  onTestFinished(() => void vi.useRealTimers());
  setClock("01T00:00");
  const input = { cron: "0 6 * * *", time_zone: "UTC", prompt: "Update dependencies", ...task };
  const { id } = await world.user.call("addSchedule", input);
  const now = async () => (await world.user.call("schedules", {})).find((schedule) => schedule.id === id);
  return {
    world,
    id,
    folder: new ScheduleFolder({ dataDir: world.data.path, root: world.project.path }, id),
    /** Waits until a host has dealt with all that is due, and gives the schedule. */
    movesOnTo: async (day: string) => {
      await expect.poll(async () => (await now())?.next_at).toBe(`2020-01-${day}T06:00:00.000Z`);
      return (await now())!;
    },
  };
}

async function watching(world: World) {
  const host = await world.host();
  host.keepWatch();
  return host;
}

const idsIn = async (world: World) => (await world.user.call("list", {})).map(({ id }) => id);

test("two hosts start one run for a time, none while it is open, and the next once it has landed", async () => {
  const { world, id, movesOnTo } = await scheduled({}, { checks: ["true"] });
  world.project.git("switch", "--quiet", "--create", "elsewhere");
  await Promise.all([watching(world), watching(world)]);
  await expect.poll(async () => (await movesOnTo("01")).is_watched).toBe(true);
  expect(await idsIn(world)).toEqual([]);

  setClock("01T06:00");
  await world.log().gate();
  expect((await movesOnTo("02")).last).toMatchObject({ result: "started", run: "1a" });
  setClock("02T06:00");
  expect((await movesOnTo("03")).last).toMatchObject({ result: "skipped", run: "1a" });
  await world.user.approve();
  setClock("03T06:00");
  await world.log("2a").gate();

  expect(await idsIn(world)).toEqual(["1a", "2a"]);
  expect(world.log().state.settings).toMatchObject({
    base: "main",
    checks: ["true"],
    at_limit: "wait",
    schedule: { id, due: "2020-01-01T06:00:00.000Z" },
  });
});

test("nine missed times are one run, which changes nothing and ends with no person", async () => {
  const { world, movesOnTo } = await scheduled(IDLE);
  setClock("09T12:00");

  await watching(world);
  await world.log().status("done");
  await movesOnTo("10");

  expect(await idsIn(world)).toEqual(["1a"]);
  expect(world.log().state).toMatchObject({ outcome: "unchanged" });
  expect(await world.user.call("inbox", {})).toMatchObject({ runs: [], problems: [] });
  const ended = world.log().state;
  expect(notifyEventOf({ ...ended, status: "running", outcome: null }, ended)).toBeUndefined();
  expect(existsSync(world.worktree().path)).toBe(false);
  expect(world.project.git("branch", "--list", "vibe/*")).toBe("");
});

test("a run that made only files which can't land is not passed over in silence", async () => {
  const script = { turns: [[{ write: "report.out", text: "findings\n" }]] };
  const { world } = await scheduled({ script, files: { ".gitignore": "*.out\n" } });
  setClock("01T06:00");

  await watching(world);

  expect(await world.log().event("paused")).toMatchObject({ code: "no_changes" });
});

test("a host that died after it made the run, and before it noted that, causes no second one", async () => {
  const { world, folder, movesOnTo } = await scheduled(IDLE);
  setClock("01T06:00");
  const first = await watching(world);
  await Promise.all([world.log().status("done"), movesOnTo("02")]);
  await first.close();
  rmSync(`${dirname(folder.file)}/progress.json`);

  await watching(world);

  expect((await movesOnTo("02")).last).toMatchObject({ result: "started", run: "1a" });
  expect(await idsIn(world)).toEqual(["1a"]);
});

test("one that can't start its run says why in the inbox, and tries again at its next time", async () => {
  const { world, id, movesOnTo } = await scheduled(IDLE);
  world.project.git("branch", "--move", "main", "trunk");
  await watching(world);

  setClock("01T06:00");
  expect((await movesOnTo("02")).problem).toMatch(/^Could not start its run.*main/);
  expect((await world.user.call("inbox", {})).problems).toEqual([expect.stringContaining(`Schedule ${id}`)]);
  world.project.git("branch", "--move", "trunk", "main");
  setClock("02T06:00");

  expect(await movesOnTo("03")).toMatchObject({ problem: null, last: { run: "1a" } });
});

test("a question that failed needs nobody, and so holds no schedule up", async () => {
  const { world, movesOnTo } = await scheduled({ script: { turns: [[{ exit: 1 }]] } }, { workflow: "ask" });
  setClock("01T06:00");
  await watching(world);
  await Promise.all([world.log().status("failed"), movesOnTo("02")]);
  expect((await world.user.call("inbox", {})).runs).toEqual([]);

  setClock("02T06:00");

  expect((await movesOnTo("03")).last).toMatchObject({ result: "started", run: "2a" });
});

test("a clock that was weeks ahead and is put right silences neither a schedule nor the news", async () => {
  const { world, movesOnTo } = await scheduled(IDLE);
  setClock("20T06:00");
  await watching(world);
  await Promise.all([world.log().status("done"), movesOnTo("21")]);
  await world.user.call("markLooked", { until: new Date().toISOString() });

  setClock("02T00:00");
  await movesOnTo("02");
  setClock("02T06:00");
  await Promise.all([world.log("2a").status("done"), movesOnTo("03")]);

  expect((await world.user.call("digest", { runs: "2a" })).lines).toMatchObject([
    { text: "2a found nothing to change" },
  ]);
});

test("a file that can't be read, or has a bad expression, is named and holds up no other schedule", async () => {
  const { world, folder, movesOnTo } = await scheduled(IDLE);
  const add = async () => {
    const { id } = await world.user.call("addSchedule", { cron: "0 6 * * *", time_zone: "UTC", prompt: "Other" });
    return new ScheduleFolder({ dataDir: world.data.path, root: world.project.path }, id).file;
  };
  const [unreadable, edited] = [await add(), await add()];
  mkdirSync(`${dirname(unreadable)}/progress.json`);
  writeFileSync(edited, readFileSync(edited, "utf8").replace("0 6 * * *", "0 25 * * *"));
  writeFileSync(
    `${dirname(folder.file)}/progress.json`,
    '\uFEFF{"next_at":"2020-01-02T06:00:00.000Z",\r\n"last":null}',
  );
  await movesOnTo("02");
  setClock("02T06:00");

  await watching(world);
  await Promise.all([world.log().status("done"), movesOnTo("03")]);

  await expect
    .poll(async () => (await world.user.call("inbox", {})).problems)
    .toEqual([expect.stringContaining(unreadable), expect.stringContaining(edited)]);
  expect(await idsIn(world)).toEqual(["1a"]);
});

test("a copy of the project has none, and the inbox says that a moved project's can't start", async () => {
  const { world } = await scheduled();
  cpSync(world.project.path, world.root.file("copy"), { recursive: true });
  expect(await passingUserOf(world, world.root.file("copy")).call("schedules", {})).toEqual([]);
  expect(world.project.git("status", "--porcelain")).toBe("");

  renameSync(world.project.path, world.root.file("moved"));
  // As an editor that still has it open does.
  mkdirSync(world.project.file(".idea"), { recursive: true });
  const { problems } = await openEveryProject(world.data.path, async (root) => ({ root }));

  expect(problems).toEqual([expect.stringContaining(`${world.project.path} is gone, so its schedules can't start.`)]);
});

test("what could never run is refused, and a damaged schedule is named and can be removed", async () => {
  const { world, id, folder } = await scheduled();
  const add = (task: object) => world.user.call("addSchedule", { cron: "@daily", prompt: "Do it", ...task });
  await expect(add({ agent: "nobody" })).rejects.toMatchObject({ code: "unknown_agent" });
  await expect(add({ with_changes: true })).rejects.toMatchObject({ code: "invalid_input" });
  await world.user.run();
  await expect(add({ base: "1a" })).rejects.toThrow("Name a branch as its base.");
  const forged = { prompt: "Do it", schedule: { id, due: "" } };
  await expect(world.user.call("create", forged)).rejects.toMatchObject({ code: "invalid_input" });

  writeFileSync(folder.file, "{");

  expect(await world.user.call("schedules", {})).toMatchObject([{ id, problem: expect.stringContaining("damaged") }]);
  await world.user.call("removeSchedule", { id });
  await expect(world.user.call("removeSchedule", { id })).rejects.toMatchObject({ code: "not_found" });
});
