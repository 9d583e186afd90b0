import { expect, test } from "vitest";
import { refuseAgent } from "./access.ts";
import { OPERATION_NAMES } from "./http.ts";
import { operations } from "./operations.ts";

const barredWith = (input: object) =>
  OPERATION_NAMES.filter((name) => operations[name].access.barredToAgents?.({ ...input }));

test("an agent can make no decision, and can loosen nothing", () => {
  const ofRuns = [
    "approve",
    "reject",
    "answer",
    "budget",
    "check",
    "waive",
    "allowInSandbox",
    "shell",
    "typeInShell",
    "resizeShell",
    "closeShell",
    "takeBack",
    "putBack",
    "undo",
    "pr",
    "sendComments",
    "reply",
    "mergePullRequest",
    "markLooked",
    "addSchedule",
    "removeSchedule",
    "testRunners",
  ];
  const ofAgents = ["pairDevice", "revokeDevice", "addAgent", "removeAgent", "signIn"];
  const always = [...ofRuns, ...ofAgents];
  expect(barredWith({ dry_run: true, scope: "project" })).toEqual(always);
  expect(barredWith({ dry_run: false, scope: "user" })).toEqual([...ofRuns, "configure", ...ofAgents, "launch"]);
  const beyond = (loosening: object) =>
    barredWith({ dry_run: true, ...loosening }).filter((name) => !always.includes(name));
  expect(beyond({ gates: [] })).toEqual(["create", "ask", "race", "edit"]);
  expect(beyond({ permissions: "all" })).toEqual(["create", "ask", "race", "edit", "set"]);
  for (const key of ["checks", "setup"]) expect(beyond({ [key]: [] })).toEqual(["set"]);
  expect(beyond({ options: { sandbox: "off" } })).toEqual(["create", "ask", "race", "edit", "set"]);
});

test("the refusal says what was tried, and who can do it", () => {
  expect(() => refuseAgent(operations.approve.access, {})).toThrow(
    expect.objectContaining({
      code: "forbidden",
      message:
        "An agent can't answer approvals (VIBE_RUN is set). Ask the user to decide. If you are the user, do it outside the run's shell.",
    }),
  );
});
