import { rmSync } from "node:fs";
import { expect, test } from "vitest";
import type { Diagnosis } from "../../engine/contract/agents.ts";
import { createWorld } from "../support/world.ts";

function problemsIn(findings: Diagnosis[]): Record<string, string> {
  const problems = findings.filter(({ verdict }) => verdict === "problem");
  return Object.fromEntries(problems.map(({ subject, message }) => [subject, message]));
}

test("a sound setup passes, and no prompt is sent", async () => {
  const world = createWorld();

  const { exitCode, stdout } = await world.vibe("doctor");

  expect(exitCode).toBe(0);
  for (const subject of ["git", "Node", "Config", "Project", "scripted"]) expect(stdout).toContain(`✓ ${subject}`);
  expect(stdout).toMatch(/! Terminal +There is no display/);
  expect(world.agent.received("session/new")).toHaveLength(1);
  expect(world.agent.prompts).toEqual([]);
});

test("each problem is named with its remedy, and the rest is still checked", async () => {
  const world = createWorld({ user: { agent: "codex" } });
  const signedOut = [{ error: { code: -32000, message: "Authentication required" } }];
  world.addAgent("locked", { before: { "session/new": signedOut } }, { sign_in: { args: [] } });
  world.addAgent("broken", { before: { initialize: [{ crash: 7, stderr: "No such module" }] } });
  await world.vibe("profiles", "add", "work", "--key-env", "UNSET");
  world.project.git("switch", "--detach");

  const findings = await (await world.host()).call("doctor", {});

  expect(problemsIn(findings)).toEqual({
    Project: expect.stringContaining("Switch to a branch"),
    "Profile work": expect.stringContaining("UNSET is not set"),
    locked: expect.stringContaining("Sign in to locked"),
    broken: expect.stringMatching(/code 7.*No such module/s),
    "Default agent": expect.stringContaining("Codex is not installed"),
  });
  expect(findings.find(({ subject }) => subject === "Default agent")?.remedy).toEqual({
    action: "install_agent",
    target: "codex",
  });
});

test("it works with no git and a broken config, and exits with 1", async () => {
  const world = createWorld();
  rmSync(world.bin.file("git"));
  world.env.PATH = world.bin.path;
  world.data.write({ "profiles.json": "{ oops" });

  const { exitCode, json } = await world.vibe("doctor", "--json");

  expect(exitCode).toBe(1);
  expect(problemsIn(json)).toEqual({
    git: expect.stringContaining("not found on your PATH"),
    Config: expect.stringContaining("profiles.json, line 1"),
  });
});
