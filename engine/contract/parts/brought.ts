// The user's uncommitted edits that a run began with.
import { z } from "zod";
import { FileList, type Run } from "../run.ts";
import { Commit } from "../values.ts";
import { definePart } from "./part.ts";

const MOST_NAMED = 100;

const Taken = z.object({ paths: FileList, digests: FileList, commit: Commit, staged: Commit });

export const brought = definePart({
  name: "brought",
  fields: ["brought_files"],
  state: {
    /**
     * `replaced` holds those of them that the latest landing took the place of, on top of the base as it was, and `bytes`
     * holds them unfiltered.
     */
    schema: z.object({ taken: Taken.nullable(), replaced: Commit.nullable(), bytes: Commit.nullable() }),
    initial: { taken: null, replaced: null, bytes: null },
  },
  on: {
    changes_taken: ({ files, files_file, digests, digests_file, commit, staged }) => ({
      brought_files: files.slice(0, MOST_NAMED),
      state: {
        taken: { paths: { files, files_file }, digests: { files: digests, files_file: digests_file }, commit, staged },
      },
    }),
    landing_started: ({ replaces }) => ({
      state: { replaced: replaces?.files ?? null, bytes: replaces?.bytes ?? null },
    }),
  },
});

/** Whether the run is to begin with the user's uncommitted edits, and hasn't got them yet. */
export function awaitsChanges(run: Run): boolean {
  return run.settings.with_changes === true && run.head === null;
}
