import type { Stage } from "../contract/stages/stage.ts";
import type { StageWork } from "./work.ts";

/** The work of every stage. A new folder is found without being listed. */
export const ALL_WORK: StageWork[] = Object.values(
  import.meta.glob<StageWork | StageWork[]>("./*/index.ts", { eager: true, import: "default" }),
).flat();

export function workFor(stage: Stage): StageWork {
  const work = ALL_WORK.find((candidate) => candidate.stage === stage);
  if (!work) throw new Error(`The stage "${stage.name}" has no folder in engine/workflows.`);
  return work;
}
