import { randomUUID } from "node:crypto";
import { rmSync } from "node:fs";
import { basename, dirname } from "node:path";
import { warningsFor } from "../agents/limitations.ts";
import { findAgent } from "../agents/registry.ts";
import { VibeError } from "../contract/errors.ts";
import type { EventOf, NewEvent } from "../contract/events.ts";
import type { Entrant, Parsed } from "../contract/operations.ts";
import type { Run } from "../contract/run.ts";
import { LOCAL, runnerOf } from "../contract/runners.ts";
import type { Settings } from "../contract/settings.ts";
import { isBoundForForge } from "../contract/stages/source.ts";
import { notices } from "../contract/transitions.ts";
import { WORKFLOW_PHASES } from "../contract/workflows.ts";
import { listRefs } from "../git/repository.ts";
import { saveImages } from "../store/attachments.ts";
import { tryClaim, type Claim } from "../store/claim.ts";
import { Journal } from "../store/journal.ts";
import { rememberProject } from "../store/known-projects.ts";
import { withLock } from "../store/lock.ts";
import { Secrets } from "../system/secrets.ts";
import { KEPT_REFS } from "../workspace/refs.ts";
import { secretsOf, type Project } from "./project.ts";
import { withSource } from "./origin.ts";
import { requireStartable, settingsFor, titleOf, withMergeGate } from "./settings.ts";
import type { Task as Wording } from "./topic.ts";

/**
 * Numbers a new task and logs a run for each entrant, or none at all. The caller gets their claims and journals.
 *
 * @param source The run that `from` names.
 */
export async function createTask(
  project: Project,
  { prompt: typed, images, draft, entrants, ...given }: Parsed<"race">,
  source: Run | undefined,
): Promise<{ claim: Claim; journal: Journal }[]> {
  if (given.pr && entrants.length > 1)
    throw new VibeError("invalid_input", "The runs of a race can't share one pull request. Name one agent.");
  const asTyped: Wording = { prompt: typed, overrides: given };
  const { overrides, ...words } =
    (given.issue ?? given.pr) === undefined ? asTyped : await (await import("./topic.ts")).withTopic(project, asTyped);
  const plan = async (entrant: Entrant): ReturnType<typeof settingsFor> => {
    const { settings, warnings } = await settingsFor(project, withSource({ ...overrides, ...entrant }, source), draft);
    if (entrants.length > 1 && settings.workflow === "split")
      throw new VibeError("invalid_input", "A split task can't be a race. Name one agent.");
    const isFromEditor = settings.editor_session !== undefined && settings.workflow !== "ask";
    if (entrants.length > 1 || isFromEditor) settings.gates = withMergeGate(settings.gates);
    if (!draft) await requireStartable(project, settings);
    return { settings, warnings: [...warnings, ...agentWarnings(project, settings)] };
  };
  return logTask(project, { ...words, images, draft }, await Promise.all(entrants.map(plan)));
}

interface Task extends Pick<Parsed<"race">, "prompt" | "images" | "draft"> {
  title?: string;
  /** Of a subtask. */
  origin?: Pick<EventOf<"run_created">, "parent" | "subtask">;
}

interface Planned {
  settings: Settings;
  warnings: string[];
  /** Logged together with the run's first event. */
  first?: NewEvent[];
}

/** The caller gets the claims and journals of the task's runs. */
export async function logTask(
  project: Project,
  { images, draft, origin, ...words }: Task,
  plans: Planned[],
): Promise<{ claim: Claim; journal: Journal }[]> {
  const { store } = project;
  const lastInGit = await lastTaskInGit(project);
  const keys = secretsOf(project);
  const prompt = new Secrets(keys).mask(words.prompt);
  const title = titleOf(words.title ?? prompt);
  store.ensure();
  rememberProject(project.dataDir, project.root);
  const runs = await withLock(store.path, () => {
    const task = Math.max(store.lastTask(), lastInGit) + 1;
    return plans.map((planned, index) => ({ ...planned, task, folder: store.addRun(task, title, index) }));
  });

  const created: { claim: Claim; journal: Journal }[] = [];
  const claims: Claim[] = [];
  try {
    for (const { task, folder, settings, warnings, first = [] } of runs) {
      const claim = tryClaim(folder.claims);
      if (!claim) throw new VibeError("storage", `Another process took run ${folder.id} as it was made. Try again.`);
      claims.push(claim);
      const journal = await Journal.open(folder);
      journal.secrets.add(...keys);
      created.push({ claim, journal });
      await journal.write(
        {
          type: "run_created",
          uuid: randomUUID(),
          task,
          draft,
          requires: featuresOf(settings, origin),
          ...origin,
          title,
          prompt,
          images: saveImages(folder, images),
          settings,
        },
        ...notices(warnings),
        ...first,
      );
    }
    return created;
  } catch (error) {
    for (const { journal } of created) await journal.close();
    for (const claim of claims) claim.release();
    for (const { folder } of runs) rmSync(dirname(folder.path), { recursive: true, force: true });
    throw error;
  }
}

function featuresOf(settings: Settings, origin: Task["origin"]): string[] | undefined {
  const waits = origin ?? settings.at ?? settings.after ?? settings.stacked_on;
  const needs = { forge: isBoundForForge(settings), waiting: waits, runners: runnerOf(settings) !== LOCAL };
  const features = Object.entries(needs).flatMap(([feature, isNeeded]) => (isNeeded ? feature : []));
  return features.length > 0 ? features : undefined;
}

function agentWarnings({ dataDir }: Project, settings: Settings): string[] {
  const { agent, reviewer = agent, workflow } = settings;
  const agents = new Set(WORKFLOW_PHASES[workflow].includes("review") ? [agent, reviewer] : [agent]);
  return [...agents].flatMap((id) => warningsFor(findAgent(dataDir, id), settings));
}

/** `git clean -x` deletes `.vibe/`, but the branches and kept work of its runs remain, and their names stay taken. */
async function lastTaskInGit({ git }: Project): Promise<number> {
  const refs = await listRefs(git, "refs/heads/vibe/", KEPT_REFS);
  return refs.reduce((last, ref) => Math.max(last, Number(/^(\d{1,8})[a-z]-/.exec(basename(ref))?.[1] ?? 0)), 0);
}
