import { DIRECT } from "./agents.ts";
import { ONE_OFF } from "./errors.ts";
import type { NewImage, Overrides, ProjectInfo } from "./operations.ts";
import type { Run } from "./run.ts";
import type { Seam } from "./seam.ts";
import { CONFIG_ONLY, Settings } from "./settings.ts";
import { wholeText } from "./whole-text.ts";

export interface Task {
  prompt: string;
  images: NewImage[];
  overrides: Overrides;
}

/** What to know before starting a task from this base. */
export function noticesFor({ notices }: ProjectInfo, base: string | undefined, withChanges = false): string[] {
  return notices
    .filter((notice) => (notice.base ?? base) === base && !(withChanges && notice.uncommitted))
    .map(({ message }) => message);
}

/** All that `edit` must be given to leave a draft as it is. */
export async function taskOfDraft(seam: Seam, { id: run, prompt, prompt_file, images, settings }: Run): Promise<Task> {
  const overrides = Settings.omit({ ...CONFIG_ONLY, shell: true }).parse(settings, ONE_OFF);
  return {
    prompt: await wholeText(seam, run, prompt, prompt_file),
    images: await Promise.all(
      images.map(async ({ file, mime }) => ({ mime, ...(await seam.call("attachment", { run, file })) })),
    ),
    // A run with no profile uses its own login, where a task that names none gets the default.
    overrides: { ...overrides, profile: overrides.profile ?? DIRECT },
  };
}
