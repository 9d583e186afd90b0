import fc from "fast-check";
import { expect, test } from "vitest";
import { createWorld } from "../support/world.ts";

const word = fc.constantFrom("npm test", "lint", 'say "hi"', "a // b", "/* c */", "café", "x,]");
const list = fc.array(word, { maxLength: 4 });
const amount = fc.integer({ min: 1, max: 3 });
const config = fc.record(
  {
    agent: word,
    shell: word,
    checks: list,
    setup: list,
    propose_message: fc.boolean(),
    budget: fc.record({ tokens: amount, cost: amount, minutes: amount }, { requiredKeys: [] }),
    instructions: fc.record({ plan: word, build: word }, { requiredKeys: [] }),
  },
  { requiredKeys: [], noNullPrototype: true },
);

/** Writes a value as people do. Gives the text, its comments, and the text of each member by its path. */
function handWritten(value: object, dice: Iterator<number>) {
  const pick = <Choice>(...choices: Choice[]) => choices[dice.next().value % choices.length]!;
  const lineBreak = pick("\n", "\r\n");
  const comments: string[] = [];
  const members = new Map<string, string>();
  function comment(open: string, close: string) {
    comments.push(`${open} note ${comments.length}${pick("", ', "a": [1', " }")}.${close}`);
    return comments.at(-1);
  }
  const gap = () =>
    pick(
      () => "",
      () => " ",
      () => `${lineBreak}  `,
      () => `${lineBreak}${lineBreak}\t`,
      () => ` ${comment("//", "")}${lineBreak}  `,
      () => comment("/*", " */"),
      () => `${lineBreak}${comment("/*", `${lineBreak}*/`)} `,
    )();
  function write(part: unknown, path: string): string {
    if (typeof part !== "object") return JSON.stringify(part);
    const isList = Array.isArray(part);
    const written = Object.entries(part!).map(([key, inner]) => {
      const name = isList ? "" : `"${pick(key, key, key.toUpperCase())}"${gap()}:${gap()}`;
      members.set(`${path}/${key}`, name + write(inner, `${path}/${key}`));
      return gap() + members.get(`${path}/${key}`) + gap();
    });
    const inside = written.join(",") + (written.length > 0 ? pick("", ",") : "") + gap();
    return isList ? `[${inside}]` : `{${inside}}`;
  }
  return { text: pick("", "\uFEFF") + gap() + write(value, "") + gap(), comments, members };
}

/** The characters of `part`, in order, are all in `whole`. */
function isWithin(part: string, whole: string): boolean {
  let at = 0;
  return part.split("").every((character) => (at = whole.indexOf(character, at) + 1) > 0);
}

test("random edits of random commented configs keep every comment, and every byte that they don't touch", async () => {
  const world = createWorld();
  const host = await world.host();
  const file = ".vibe/config.json";
  const cases = [config, config, fc.subarray(["agent", "shell", "checks", "setup", "budget", "instructions"])] as const;

  await fc.assert(
    fc.asyncProperty(...cases, fc.infiniteStream(fc.nat()), async (before, other, keys, dice) => {
      const { text, comments, members } = handWritten(before, dice);
      world.project.write({ [file]: text });
      const values = Object.fromEntries(keys.map((key) => [key, other[key] ?? null]));
      const expected = Object.fromEntries(
        Object.entries({ ...before, ...values }).filter(([, value]) => value !== null),
      );

      const { project } = await host.call("configure", { scope: "project", values });

      const after = world.project.read(file);
      expect(project).toEqual({ file: expect.anything(), values: expected, problem: null });
      expect(after.match(/\/[/*] note \d+/g) ?? []).toEqual(text.match(/\/[/*] note \d+/g) ?? []);
      for (const kept of comments) expect(after).toContain(kept);
      const at = (root: object, path: string) =>
        JSON.stringify(
          path
            .split("/")
            .slice(1)
            .reduce((inner, key) => inner?.[key], root),
        );
      const changed = [...members.keys()].filter((path) => at(before, path) !== at(expected, path));
      for (const [path, written] of members)
        if (!changed.includes(path) && !/\/\d$/.test(path)) expect(after).toContain(written);
      // What is around the object, and the kind of line break, never change.
      expect(after.startsWith(text.slice(0, text.indexOf("{") + 1))).toBe(true);
      if (text.includes("\r\n")) expect(after).not.toMatch(/[^\r]\n/);
      // An edit that only adds takes no character away. One that changes nothing writes nothing.
      if (changed.length === 0) expect(isWithin(text, after)).toBe(true);
      if (JSON.stringify(expected) === JSON.stringify(before)) expect(after).toBe(text);
    }),
    { seed: Number(process.env.VIBE_TEST_SEED ?? 1), numRuns: Number(process.env.VIBE_TEST_CASES ?? 300) },
  );
});

test("a key that has changed since it was read is not overwritten, and another key is no obstacle", async () => {
  const world = createWorld({ config: { checks: ["theirs"], shell: "zsh" } });
  const configure = (expected) =>
    world.user.call("configure", { scope: "project", values: { checks: ["mine"] }, expected });

  await expect(configure({ checks: null })).rejects.toThrow('"checks" has changed in');
  expect(world.project.git("status", "--short")).toBe("");
  expect((await configure({ checks: ["theirs"] })).project.values).toEqual({ checks: ["mine"], shell: "zsh" });
});

test("a wrong value is the caller's mistake, in plain words, and the file isn't blamed", async () => {
  const world = createWorld();
  await expect(world.user.call("configure", { scope: "user", values: { budget: { cost: 0 } } })).rejects.toMatchObject({
    code: "invalid_input",
    message: '"budget.cost" is wrong. Give more than 0.',
  });
  await expect(world.user.run({ budget: { tokens: 2.5 } })).rejects.toThrow(
    '"budget.tokens" is wrong. Give a whole number.',
  );
});

test("saving a profile keeps the comments in it, and a key is refused as a variable's name", async () => {
  const world = createWorld();
  const text = '{ "profiles": [\n  { "name": "work", // the office\n    "model": "small" },\n] }';
  world.data.write({ "profiles.json": text });

  await world.user.call("saveProfile", { name: "work", model: "large" });

  expect(world.data.read("profiles.json")).toBe(text.replace("small", "large"));
  const key = { source: "env", name: "dummy_Ab12Cd34Ef56Gh78Ij90Kl" } as const;
  await expect(world.user.call("saveProfile", { name: "work", key })).rejects.toThrow(/^That looks like a key/);
});

test("a draft that has changed since it was read is not overwritten", async () => {
  const world = createWorld();
  const { seq } = await world.user.draft();
  await world.user.call("edit", { run: "1a", seq, prompt: "Newer" });

  await expect(world.user.call("edit", { run: "1a", seq, prompt: "Older" })).rejects.toThrow("has changed since");
  expect(world.log().state.prompt).toBe("Newer");
});
