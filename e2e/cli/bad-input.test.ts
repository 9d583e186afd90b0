import { readdirSync } from "node:fs";
import { describe, expect, test } from "vitest";
import type { Command } from "../support/command.ts";
import { createWorld, type World } from "../support/world.ts";

interface Case {
  problem: string;
  arrange?: (world: World) => unknown;
  args?: string[];
  code: string;
  says: RegExp;
}

const RUN = ["run", "Write a note"];

const CASES: Case[] = [
  { problem: "not a repository", args: [...RUN, "-C", "../home"], code: "not_a_repository", says: /git init/ },
  { problem: "no such folder", args: ["list", "-C", "missing"], code: "not_a_repository", says: /no folder/ },
  {
    problem: "no commit yet",
    arrange: ({ project }) => project.git("update-ref", "-d", "HEAD"),
    code: "no_commits",
    says: /commit/,
  },
  {
    problem: "a detached HEAD",
    arrange: ({ project }) => project.git("switch", "--detach"),
    code: "detached_head",
    says: /detached/,
  },
  {
    problem: "no git identity",
    arrange: ({ home }) => home.write({ ".gitconfig": "[user]\nuseConfigOnly = true\n" }),
    code: "no_identity",
    says: /user\.email/,
  },
  { problem: "no prompt", args: ["run"], code: "invalid_input", says: /prompt is empty/ },
  { problem: "a blank prompt", args: ["run", " \n"], code: "invalid_input", says: /prompt is empty/ },
  { problem: "an empty stdin", args: ["add", "--file", "-"], code: "invalid_input", says: /prompt is empty/ },
  { problem: "a missing file", args: ["run", "--file", "no.md"], code: "invalid_input", says: /no\.md.*no such file/ },
  { problem: "a prompt given twice", args: [...RUN, "--file", "-"], code: "invalid_input", says: /not both/ },
  {
    problem: "a prompt past the limit",
    arrange: ({ home }) => home.write({ "long.md": "x".repeat(3_000_000) }),
    args: ["run", "--file", "../home/long.md"],
    code: "too_large",
    says: /1,000,000 characters/,
  },
  { problem: "an unknown run", args: ["approve", "9z"], code: "not_found", says: /9z/ },
  { problem: "a path for a run", args: ["show", "../1a"], code: "invalid_input", says: /such as 3a/ },
  { problem: "an unknown agent", args: [...RUN, "--agent", "nobody"], code: "unknown_agent", says: /nobody/ },
  {
    problem: "a missing agent",
    arrange: (world) => world.addAgent("absent", {}, { acp: { command: "not-installed" } }),
    args: [...RUN, "--agent", "absent"],
    code: "agent_missing",
    says: /not-installed/,
  },
  {
    problem: "a misspelt config key",
    arrange: ({ project }) => project.write({ ".vibe/config.json": { chekcs: [] } }),
    code: "bad_config",
    says: /config\.json, line 2.*"chekcs".*"checks"/,
  },
  {
    problem: "config that isn't JSON",
    arrange: ({ data }) => data.write({ "config.json": '{ "agent": ' }),
    code: "bad_config",
    says: /config\.json.*not valid JSON/,
  },
  { problem: "an unknown command", args: ["aprove"], code: "invalid_input", says: /Did you mean approve\?/ },
  { problem: "an unknown flag", args: [...RUN, "--detatch"], code: "invalid_input", says: /--detach.*vibe run --help/ },
  { problem: "a missing argument", args: ["show"], code: "invalid_input", says: /ref.*vibe show --help/ },
  { problem: "an unknown gate", args: [...RUN, "--gates", "marge"], code: "invalid_input", says: /plan, merge/ },
  { problem: "an unknown policy", args: [...RUN, "--permissions", "yes"], code: "invalid_input", says: /ask, edits/ },
  { problem: "a blank check", args: [...RUN, "--check", ""], code: "invalid_input", says: /Give a command/ },
  {
    problem: "an unknown agent in a race",
    args: [...RUN, "--agent", "scripted", "--agent", "claud"],
    code: "unknown_agent",
    says: /Did you mean "claude"/,
  },
  { problem: "a bad seq", args: ["events", "1a", "--after", "x"], code: "invalid_input", says: /whole number/ },
  { problem: "no display", args: ["open"], code: "wrong_state", says: /no display/ },
];

function expectOneMessage({ stdout, stderr }: Command, says: RegExp) {
  expect(stdout).toBe("");
  expect(stderr).toMatch(/^vibe: [^\n]+\n$/);
  expect(stderr).toMatch(says);
}

describe("bad input gets one message, and leaves nothing half made", () => {
  const cases = CASES.filter(({ problem }) => problem !== "no display" || process.platform === "linux");

  test.each(cases)("$problem", async ({ arrange, args = RUN, code, says }) => {
    const world = createWorld();
    arrange?.(world);
    const refs = world.project.git("for-each-ref");
    const exitCode = code === "invalid_input" ? 2 : 1;

    const [plain, json] = await Promise.all([world.vibe(...args), world.vibe(...args, "--json")]);

    expectOneMessage(plain, says);
    expect(plain.exitCode).toBe(exitCode);
    expect(json).toMatchObject({
      exitCode,
      stderr: "",
      json: { error: { code, message: expect.stringMatching(says) } },
    });
    expect(world.project.has(".vibe/tasks")).toBe(false);
    expect(world.data.has("worktrees") ? readdirSync(world.data.file("worktrees")) : []).toEqual([]);
    expect(world.project.git("for-each-ref")).toBe(refs);
  });
});

test("an agent that never answers initialize fails the run, which can resume", async () => {
  const world = createWorld({ script: { before: { initialize: [{ wait: "never" }] } } });
  const run = await world.vibe(...RUN);

  expect(run).toMatchObject({ exitCode: 1, stderr: "" });
  expect(run.stdout).toMatch(/1a: Failed[^]*initialize[^]*vibe resume 1a/);
  expect(run.stdout).not.toMatch(/^\s+at /m);
  expect(world.processes()).toEqual([]);
});

test("a command that doesn't fit the run's state is refused", async () => {
  const world = createWorld();
  await world.vibe("add", "Write a note");

  const approved = await world.vibe("approve", "1a");
  expectOneMessage(approved, /no pending approval/);
  expect(approved.exitCode).toBe(1);
  expectOneMessage(await world.vibe("trace", "1a", "c99"), /c99/);
});

describe("help", () => {
  test("every command has its own, with an example and the global flags", async () => {
    const world = createWorld();
    const { stdout } = await world.vibe("--help");
    const commands = [...stdout.matchAll(/^ {2}(?!vibe|help)([a-z]+) /gm)].map(([, name]) => name!);
    expect(commands).toEqual(expect.arrayContaining(["run", "list", "approve", "demo"]));

    for (const name of commands) {
      const help = await world.vibe(name, "--help");
      expect(help.exitCode).toBe(0);
      expect(help.stdout).toMatch(
        new RegExp(`^Usage: vibe ${name}[^]*-C <dir>[^]*--json[^]*Examples:\n  vibe ${name}`),
      );
    }
  });

  test("no command at all is wrong usage, and shows the commands", async () => {
    expect(await createWorld().vibe()).toMatchObject({ exitCode: 2, stderr: expect.stringContaining("Usage: vibe") });
  });
});
