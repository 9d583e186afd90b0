import type { CommandName } from "../contract/parts/part.ts";
import type { Stage } from "../contract/stages/stage.ts";
import { STAGES } from "../contract/stages/workflows.ts";
import type { Workspace } from "../workspace/workspace.ts";
import type { Command, StageWork } from "./work.ts";

/** A new folder is found without being listed. Its code is loaded when a run first needs it. */
export const FOLDERS = import.meta.glob<StageWork | StageWork[]>("./*/index.ts", { import: "default" });

/** The stages that have no folder of their own name. */
const SHARED: Record<string, string> = {
  spec: "documents",
  plan: "documents",
  split: "documents",
  stack_order: "stack",
};

const loaded = new Map<Stage, StageWork>();

export async function workFor(stage: Stage): Promise<StageWork> {
  if (!loaded.has(stage)) {
    const load = FOLDERS[`./${SHARED[stage.name] ?? stage.name.replaceAll("_", "-")}/index.ts`];
    for (const work of [(await load?.()) ?? []].flat()) loaded.set(work.stage, work);
  }
  const work = loaded.get(stage);
  if (!work) throw new Error(`The stage "${stage.name}" has no folder in engine/workflows.`);
  return work;
}

/** For a caller that can't wait. Undefined until `workFor` has given it. */
export function loadedWorkFor(stage: Stage): StageWork | undefined {
  return loaded.get(stage);
}

export async function stageCommand(name: CommandName): Promise<Command | undefined> {
  const stage = STAGES.find(({ commands }) => commands.includes(name));
  return stage && (await workFor(stage)).commands?.[name];
}

/** Ends what any stage has running outside the driver. */
export async function stopStages(workspace: Workspace): Promise<void> {
  for (const stage of STAGES)
    if (stage.isUnfinished(workspace.journal.run)) await (await workFor(stage)).stop?.(workspace);
}
