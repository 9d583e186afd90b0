// What a new task waits for.
import { VibeError } from "../contract/errors.ts";
import type { Settings } from "../contract/settings.ts";
import { formatMoment } from "../contract/wording.ts";
import { loadRuns } from "../store/other-runs.ts";
import { timeIn } from "../system/time-words.ts";
import type { Project } from "./project.ts";

/** A form's time has no seconds. */
const SLACK_MS = 60_000;

/** `after` and `at` as a run records them. A draft may be started at any later time, so its own may have passed. */
export async function orderOf(
  { store }: Project,
  { after = [], at, with_changes }: Settings,
  isDraft: boolean,
): Promise<Pick<Settings, "after" | "at">> {
  if (after.length > 0 && with_changes)
    throw new VibeError(
      "invalid_input",
      "A run that waits for another can't begin with your edits as they are now. Commit them, or don't wait.",
    );
  const ids = [...new Set(after.map((ref) => store.locate(ref).id))];
  for (const { id, parent } of (await loadRuns(store, (other) => ids.includes(other))).values()) {
    if (parent)
      throw new VibeError(
        "invalid_input",
        `${id} is a subtask, and its work reaches the base only with the whole. Wait for ${parent} instead.`,
      );
  }
  return { after: ids.length > 0 ? ids : undefined, at: at === undefined ? undefined : await readTime(at, isDraft) };
}

async function readTime(text: string, mayHavePassed: boolean): Promise<string> {
  const now = Date.now();
  const found = await timeIn(text, now);
  if (!found?.isWhole)
    throw new VibeError(
      "invalid_input",
      `"${text}" is no time. Give one such as 02:00, "tomorrow 6am", "in 3 hours" or 2030-01-31T02:00.`,
    );
  if (found.time < now - SLACK_MS && !mayHavePassed)
    throw new VibeError(
      "invalid_input",
      `"${text}" was ${formatMoment(found.time)}. Give a time that is still to come.`,
    );
  return new Date(found.time).toISOString();
}
