import { z } from "zod";
import { Commit } from "../values.ts";
import { event } from "./define.ts";

/** What a person takes back. */
export const Taken = z.object({
  /** Its id, which an undo repeats. */
  take_back: z.string(),
  path: z.string(),
  /** Set if a rename is taken back. */
  old_path: z.string().optional(),
  /** Set for a hunk: the first line of the file that it changed. */
  line: z.int().optional(),
});
export type Taken = z.infer<typeof Taken>;

/** The run's head before the edit, and a commit that has the edit. */
export const TakeBackEdit = Taken.extend({ before: Commit, after: Commit, by: z.string() });

export const takeBackEvents = [
  event("take_back_started", "Files of the worktree are about to become as `after` has them. `undo` puts them back.", {
    ...TakeBackEdit.shape,
    undo: z.boolean(),
  }),
  event("take_back_abandoned", "The files could not be written, so nothing was taken back or put back.", {
    reason: z.string(),
    reason_file: z.string().optional(),
  }),
  event("taken_back", "A person took a file or a hunk back. The agent's next turn says so.", TakeBackEdit.shape),
  event("put_back", "A person undid a take-back.", TakeBackEdit.shape),
] as const;
