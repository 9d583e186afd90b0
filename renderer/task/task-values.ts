// A task as its form holds it, and as the engine is given it.
import type { FetchQueryOptions } from "@tanstack/react-query";
import { budgetFrom, type TypedBudget } from "../../engine/contract/budget.ts";
import { taskOfDraft } from "../../engine/contract/draft.ts";
import type { Entrant, NewImage, Overrides, ProjectInfo } from "../../engine/contract/operations.ts";
import type { Run } from "../../engine/contract/run.ts";
import type { AtLimit } from "../../engine/contract/settings.ts";
import { seam } from "../connection/bridge.ts";
import { withoutBlanks } from "../ui/list-field.tsx";

export interface TaskValues extends Omit<Overrides, "budget"> {
  prompt: string;
  images: NewImage[];
  rivals: Entrant[];
  budget?: TypedBudget;
}

export const BLANK_TASK: TaskValues = { prompt: "", images: [], rivals: [] };

export function draftQuery(draft: Run): FetchQueryOptions<{ draft: Run; values: TaskValues }> {
  return {
    queryKey: ["draft", draft.uuid, draft.seq],
    staleTime: Infinity,
    async queryFn() {
      const { overrides, ...task } = await taskOfDraft(seam, draft);
      // The form would otherwise fill in the project's default folder.
      const folder = overrides.folder ?? "";
      // And a draft from elsewhere that names an issue would become a pull request by being saved.
      const land = overrides.land ?? (landOf(overrides) && "merge");
      return {
        draft,
        values: {
          ...BLANK_TASK,
          ...task,
          ...overrides,
          folder,
          ...(overrides.at && { at: asTyped(overrides.at) }),
          ...(land && { land }),
        },
      };
    },
  };
}

/** With its zone, since the host may be in another. */
function asTyped(time: string): string {
  return `${new Date(time).toLocaleString("sv").slice(0, 16)} (${Intl.DateTimeFormat().resolvedOptions().timeZone})`;
}

/** Undefined if it is left to the config. */
export function landOf({ land, issue, pr }: Pick<Overrides, "land" | "issue" | "pr">): Overrides["land"] {
  return land ?? ((issue ?? pr) ? "pull_request" : undefined);
}

export function taskOf(values: TaskValues, project: ProjectInfo): Overrides & Pick<TaskValues, "prompt" | "images"> {
  return { ...sharedPartOf(values, project), ...entrantOf(values) };
}

/** A task from the window waits out a usage limit, unless the user or their config says otherwise. */
export function atLimitOf(
  { at_limit }: Pick<Overrides, "at_limit">,
  { defaults }: ProjectInfo,
  usual: AtLimit = "wait",
): AtLimit {
  return at_limit ?? defaults.at_limit ?? usual;
}

export function startsLater({ at = "", after = [] }: Pick<Overrides, "at" | "after">): boolean {
  return at.trim() !== "" || after.length > 0;
}

export async function createRuns(values: TaskValues, project: ProjectInfo, draft: boolean): Promise<Run[]> {
  const task = { ...sharedPartOf(values, project), at_limit: atLimitOf(values, project), draft };
  if (values.rivals.length === 0) return [await seam.call("create", { ...task, ...entrantOf(values) })];
  return seam.call("race", { ...task, entrants: [values, ...values.rivals].map(entrantOf) });
}

export function askQuestion(values: TaskValues, project: ProjectInfo): Promise<Run> {
  const { prompt, images, permissions, base, session, folder, budget, runner } = sharedPartOf(values, project);
  const topic = { issue: values.issue, pr: values.pr, all_comments: values.all_comments };
  return seam.call("ask", {
    prompt,
    images,
    permissions,
    base,
    session,
    folder,
    budget,
    runner,
    ...topic,
    ...entrantOf(values),
  });
}

/** It is refused if the draft has changed since it was read. */
export async function editDraft(values: TaskValues, project: ProjectInfo, { id, seq }: Run): Promise<Run> {
  return seam.call("edit", { run: id, seq, ...taskOf(values, project) });
}

function sharedPartOf(
  values: TaskValues,
  { defaults }: ProjectInfo,
): Overrides & Pick<TaskValues, "prompt" | "images"> {
  const {
    agent: _agent,
    profile: _profile,
    model: _model,
    effort: _effort,
    options: _options,
    rivals: _rivals,
    ...shared
  } = values;
  return {
    ...shared,
    land: landOf(shared),
    at: shared.at?.trim() || undefined,
    checks: shared.checks && withoutBlanks(shared.checks),
    folder: (shared.folder ?? defaults.folder)?.trim() || ".",
    budget: shared.budget && budgetFrom(shared.budget),
  };
}

function entrantOf({ agent, profile, model, effort, options }: Entrant): Entrant {
  return { agent, profile, model: model?.trim() || undefined, effort: effort || undefined, options };
}
