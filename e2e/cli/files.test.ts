import { expect, test } from "vitest";
import { parseJsonLines } from "../support/json-lines.ts";
import { numbered } from "../support/take-back.ts";
import { userOf } from "../support/user.ts";
import { createWorld } from "../support/world.ts";

const BOTH = numbered({ 5: "five", 25: "twenty-five" });
const OPTIONS = { files: { "src/a.txt": numbered() }, script: { turns: [[{ write: "src/a.txt", text: BOTH }]] } };

test("files lists, prints and searches", async () => {
  const world = createWorld(OPTIONS);
  await world.user.run();
  world.worktree().write({ "src/b\x1b.bin": "a\0b" });
  const files = async (...args: string[]) => (await world.vibe("files", "1a", ...args)).stdout;

  expect(await files("./src/")).toBe("a.txt\nb\\x1b.bin\n");
  expect(await files("src/a.txt")).toBe(BOTH);
  expect(JSON.parse(await files("src/b\x1b.bin", "--json"))).toEqual({ kind: "binary", bytes: 3 });
  expect(await files("--search", "five")).toBe("src/a.txt:5: five\nsrc/a.txt:25: twenty-five\n");
});

test("take-back carries the run to its gate again, and its undo reaches an owner in another process", async () => {
  const world = createWorld({ ...OPTIONS, config: { checks: ["true"] } });
  await world.user.run();

  const { stdout } = await world.vibe("take-back", "1a", "src/a.txt", "--line", "25");

  expect(stdout).toContain("You took back the change to src/a.txt at line 25");
  expect(world.log().state).toMatchObject({ status: "waiting", changes: { additions: 1 } });

  await (await userOf(world)).send();
  const undone = await world.vibe("take-back", "1a", "src/a.txt", "--undo", "--json");

  expect(parseJsonLines(undone.stdout)).toContainEqual(
    expect.objectContaining({
      event: expect.objectContaining({ type: "take_back_started", request: expect.any(String) }),
    }),
  );
  expect(await world.log().gate(4)).toMatchObject({ changes: { additions: 2 } });
  expect(world.worktree().read("src/a.txt")).toBe(BOTH);
});

test("a take-back that another process carries out doesn't end in silence", async () => {
  const world = createWorld(OPTIONS);
  await (await userOf(world)).run({ checks: ["true"] });

  const { stdout } = await world.vibe("take-back", "1a", "src/a.txt", "--line", "25");

  expect(stdout).toMatch(/^1a goes on in another Vibe\.\n +vibe show 1a /);
});
