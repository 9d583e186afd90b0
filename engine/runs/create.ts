import { randomUUID } from "node:crypto";
import { rmSync } from "node:fs";
import { basename, dirname } from "node:path";
import { VibeError } from "../contract/errors.ts";
import type { NewEvent } from "../contract/events.ts";
import type { Parsed } from "../contract/operations.ts";
import { listRefs } from "../git/repository.ts";
import { saveImages } from "../store/attachments.ts";
import { tryClaim, type Claim } from "../store/claim.ts";
import { Journal } from "../store/journal.ts";
import { withLock } from "../store/lock.ts";
import type { Project } from "./project.ts";
import { KEPT_REFS } from "./steps/clean-up.ts";
import { requireRunnable, settingsFor, titleOf } from "./task.ts";

/** Numbers a new task and logs its first run. The caller gets the run's claim and its open journal. */
export async function createRun(
  project: Project,
  { prompt, images, draft, ...overrides }: Parsed<"create">,
): Promise<{ claim: Claim; journal: Journal }> {
  const { store } = project;
  const { settings, warnings } = await settingsFor(project, overrides);
  const [lastInGit] = await Promise.all([lastTaskInGit(project), draft || requireRunnable(project, settings.agent)]);
  const title = titleOf(prompt);
  store.ensure();
  const folder = await withLock(store.path, () => store.addTask(Math.max(store.lastTask(), lastInGit) + 1, title));
  let journal: Journal | undefined;
  try {
    const claim = tryClaim(folder.claims);
    if (!claim) throw new VibeError("storage", `Another process took run ${folder.id} as it was made. Try again.`);
    journal = await Journal.open(folder);
    const task = { title, prompt, images: saveImages(folder, images), settings };
    await journal.write(
      { type: "run_created", uuid: randomUUID(), task: Number.parseInt(folder.id), draft, ...task },
      ...warnings.map((message): NewEvent => ({ type: "notice", message })),
    );
    return { claim, journal };
  } catch (error) {
    await journal?.close();
    rmSync(dirname(folder.path), { recursive: true, force: true });
    throw error;
  }
}

/** `git clean -x` deletes `.vibe/`, but the branches and kept work of its runs remain, and their names stay taken. */
async function lastTaskInGit({ git }: Project): Promise<number> {
  const refs = await listRefs(git, "refs/heads/vibe/", KEPT_REFS);
  return refs.reduce((last, ref) => Math.max(last, Number(/^(\d{1,8})[a-z]-/.exec(basename(ref))?.[1] ?? 0)), 0);
}
