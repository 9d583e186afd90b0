import type { SessionConfigOption } from "@agentclientprotocol/sdk/unstable";
import { mkdirSync } from "node:fs";
import { dirname, join } from "node:path";
import writeFileAtomic from "write-file-atomic";
import { z } from "zod";
import { Model } from "../contract/values.ts";
import { readRecord } from "../system/files.ts";

/** The models that a session offers. `configId` is missing for an agent that predates config options. */
export interface ModelChoice {
  models: Model[];
  current: string;
  configId?: string;
}

const LegacyModels = z.object({
  models: z.object({
    currentModelId: z.string(),
    availableModels: z.array(z.object({ modelId: z.string(), name: z.string() })),
  }),
});

export function modelChoiceOf(session: { configOptions?: SessionConfigOption[] | null }): ModelChoice | undefined {
  const option = session.configOptions?.find(({ category }) => category === "model");
  if (option?.type === "select") {
    const choices = option.options.flatMap((choice) => ("group" in choice ? choice.options : [choice]));
    const models = choices.map(({ value, name }) => ({ id: value, name }));
    return { models, current: option.currentValue, configId: option.id };
  }
  const legacy = LegacyModels.safeParse(session).data?.models;
  const models = legacy?.availableModels.map(({ modelId, name }) => ({ id: modelId, name })) ?? [];
  return legacy && { models, current: legacy.currentModelId };
}

/** What the agent offered when it last ran. Asking it afresh takes seconds. */
export function rememberedModels(dataDir: string, agent: string): Model[] {
  return readRecord(fileOf(dataDir, agent), z.array(Model)) ?? [];
}

export function rememberModels(dataDir: string, agent: string, models: Model[]): void {
  const text = JSON.stringify(models);
  if (text === JSON.stringify(rememberedModels(dataDir, agent))) return;
  mkdirSync(dirname(fileOf(dataDir, agent)), { recursive: true });
  writeFileAtomic.sync(fileOf(dataDir, agent), text, { fsync: false });
}

function fileOf(dataDir: string, agent: string): string {
  return join(dataDir, "models", `${agent}.json`);
}
