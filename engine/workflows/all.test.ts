import { expect, test } from "vitest";
import { LOG_NAMES, statesOf } from "../../e2e/support/recorded.ts";
import { unfinishedStage } from "../contract/decide.ts";
import { STAGES } from "../contract/stages/workflows.ts";
import { ALL_WORK, workFor } from "./all.ts";

test("every stage has one folder, and every folder a stage in some workflow", () => {
  expect(ALL_WORK.map(({ stage }) => stage.name).toSorted()).toEqual(STAGES.map(({ name }) => name).toSorted());
});

test("the stages that can be left unfinished are those that can recover", () => {
  const unfinished = new Set(LOG_NAMES.flatMap(statesOf).flatMap((run) => unfinishedStage(run) ?? []));
  expect(new Set(STAGES.filter((stage) => workFor(stage).recovery))).toEqual(unfinished);
});
