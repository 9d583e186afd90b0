import { expect, test } from "vitest";
import { refuseAgent } from "./access.ts";
import { OPERATION_NAMES } from "./http.ts";
import { operations } from "./operations.ts";

const barredWith = (input: object) =>
  OPERATION_NAMES.filter((name) => operations[name].access.barredToAgents?.({ ...input }));

test("an agent can make no decision, and can loosen nothing", () => {
  const always = ["approve", "reject", "budget", "undo", "pr"];
  expect(barredWith({ dry_run: true, scope: "project" })).toEqual(always);
  expect(barredWith({ dry_run: false, scope: "user" })).toEqual([...always, "configure", "launch"]);
  for (const loosening of [{ gates: [] }, { permissions: "all" }]) {
    expect(barredWith({ dry_run: true, ...loosening })).toEqual(["create", "race", "edit", ...always]);
  }
});

test("the refusal says what was tried, and who can do it", () => {
  expect(() => refuseAgent(operations.approve.access, {})).toThrow(
    expect.objectContaining({
      code: "forbidden",
      message: "An agent can't answer approvals (VIBE_RUN is set). Ask the user to decide.",
    }),
  );
});
