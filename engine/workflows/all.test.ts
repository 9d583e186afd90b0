import { expect, test } from "vitest";
import { LOG_NAMES, statesOf } from "../../e2e/support/recorded.ts";
import { unfinishedStage } from "../contract/decide.ts";
import { STAGES } from "../contract/stages/workflows.ts";
import { FOLDERS, workFor } from "./all.ts";

const ALL_WORK = await Promise.all(STAGES.map(workFor));

test("every stage has one folder, and every folder a stage in some workflow", async () => {
  const inFolders = (await Promise.all(Object.values(FOLDERS).map((load) => load()))).flat();
  expect(inFolders.map(({ stage }) => stage.name).toSorted()).toEqual(STAGES.map(({ name }) => name).toSorted());
});

test("a stage names the commands that its folder has", () => {
  for (const { stage, commands = {} } of ALL_WORK) expect(stage.commands, stage.name).toEqual(Object.keys(commands));
});

test("the stages that can be left unfinished are those that can recover", () => {
  const unfinished = new Set(LOG_NAMES.flatMap(statesOf).flatMap((run) => unfinishedStage(run) ?? []));
  expect(new Set(ALL_WORK.filter(({ recovery }) => recovery).map(({ stage }) => stage))).toEqual(unfinished);
});
