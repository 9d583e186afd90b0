import { VibeError } from "../contract/errors.ts";
import type { Overrides } from "../contract/operations.ts";
import { deliveryOf } from "../contract/parts/published.ts";
import { isQuestion, type Run } from "../contract/run.ts";
import { LOCAL, runnerOf } from "../contract/runners.ts";
import { isStacked } from "../contract/stages/stack.ts";
import { RunRef } from "../contract/values.ts";
import { tipOf } from "../git/repository.ts";
import { loadRuns } from "../store/other-runs.ts";
import type { Project } from "./project.ts";

const RUN_BRANCH = /^vibe\/(\d+[a-z])-/;

/** What a task's settings become if its base names a run, by its id or its branch. A branch of that name wins over an id. */
export async function stackingOf(project: Project, given: Overrides): Promise<Overrides> {
  const lower = await runNamed(project, given);
  if (!lower) return { stacked_on: undefined };
  const base = isStacked(lower) ? lower.settings.base : lower.base;
  const { id, parent, outcome, merged_commit, pull_request } = lower;
  if ((merged_commit && !pull_request) || outcome === "unchanged") return { base, stacked_on: undefined };
  const why =
    (parent && `is a subtask. Stack on ${parent} instead.`) ??
    (isQuestion(lower) ? "is a question, and changes nothing." : undefined) ??
    (outcome === "discarded" ? "was discarded. Bring it back first." : undefined);
  if (why) throw new VibeError("invalid_input", `Nothing can be stacked on ${id}, which ${why}`);
  if (given.with_changes || given.pr)
    throw new VibeError(
      "invalid_input",
      `A run on ${id} can't also begin from your edits or from a pull request. Choose one.`,
    );
  const isForForge = deliveryOf(lower) !== "merge" && given.workflow !== "ask";
  // What an agent wrote on a runner isn't run on this machine unasked.
  const runner = given.runner ?? (runnerOf(lower.settings) === LOCAL ? undefined : lower.settings.runner);
  return { base, stacked_on: id, ...(runner && { runner }), ...(isForForge && { land: given.land ?? "pull_request" }) };
}

async function runNamed({ git, store }: Project, { base = "", stacked_on }: Overrides): Promise<Run | undefined> {
  const load = async (ref: string): Promise<Run | undefined> => {
    const { id } = store.locate(ref);
    return (await loadRuns(store, (other) => other === id)).get(id);
  };
  const ref = RunRef.safeParse(base).data;
  if (ref && store.runs(Number.parseInt(ref)).length > 0 && !(await tipOf(git, base))) return load(ref);
  const owner = RUN_BRANCH.exec(base)?.[1];
  const owning = owner === undefined ? undefined : await load(owner).catch(() => undefined);
  // A subtask's base, which a task that carries it on inherits, is gone once the whole has ended.
  if (owning?.branch === base && (owning.status !== "done" || !(await tipOf(git, base)))) return owning;
  // A draft stays stacked unless it is given another base.
  const kept = stacked_on === undefined ? undefined : await load(stacked_on);
  return base === "" || kept?.settings.base === base ? kept : undefined;
}
