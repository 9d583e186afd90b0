import { LIMITS } from "../../engine/contract/limits.ts";
import type { LineComment } from "../../engine/contract/operations.ts";
import type { Run } from "../../engine/contract/run.ts";
import { startOf } from "../../engine/contract/wording.ts";
import type { DiffLine } from "../code/patch.ts";
import { useSaved } from "../state/saved.ts";

export type Place = Omit<LineComment, "text">;

export interface Comments {
  all: LineComment[];
  /** Without the blank ones. */
  written: LineComment[];
  /** Adds the comment, or replaces the one in its place. */
  put: (comment: LineComment) => void;
  remove: (place: Place) => void;
  clear: () => void;
}

const NONE: LineComment[] = [];

/** The line comments that will go with the run's next request for changes. */
export function useComments(run: Run): Comments {
  const [all, setAll] = useSaved(`${run.uuid}/comments`, NONE);
  const indexOf = (place: Place): number => all.findIndex((comment) => keyOf(comment) === keyOf(place));
  return {
    all,
    written: all.filter(({ text }) => text.trim() !== ""),
    put: (comment) => setAll(indexOf(comment) < 0 ? [...all, comment] : all.with(indexOf(comment), comment)),
    remove: (place) => setAll(all.filter((comment) => keyOf(comment) !== keyOf(place))),
    clear: () => setAll(undefined),
  };
}

export function placeOf(path: string, { oldNumber, newNumber, text }: DiffLine): Place {
  return {
    path,
    side: newNumber === null ? "old" : "new",
    line: newNumber ?? oldNumber ?? 1,
    code: startOf(text, LIMITS.entryChars),
  };
}

/** The code is part of it, so that a comment never appears under a line that has changed since. */
export function keyOf({ path, side, line, code }: Place): string {
  return JSON.stringify([path, side, line, code]);
}
