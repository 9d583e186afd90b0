import { LIMITS } from "../../engine/contract/limits.ts";
import type { LineComment } from "../../engine/contract/operations.ts";
import type { Run } from "../../engine/contract/run.ts";
import { startOf } from "../../engine/contract/wording.ts";
import type { DiffLine } from "../code/patch.ts";
import { forgetSent, useSaved } from "../state/saved.ts";

export type Place = Omit<LineComment, "text">;

export interface Comments {
  all: LineComment[];
  /** Without the blank ones. */
  written: LineComment[];
  /** Adds the comment, or replaces the one in its place. */
  put: (comment: LineComment) => void;
  remove: (place: Place) => void;
  /** Forgets these comments, but not one that has been written or changed since. */
  forgetSent: () => void;
}

const NONE: LineComment[] = [];

/** The line comments that will go with the user's next words to the agent. */
export function useComments(run: Run): Comments {
  const key = `${run.uuid}/comments`;
  const [all, setAll] = useSaved(key, NONE);
  const put = (comment: LineComment, latest: LineComment[]): LineComment[] => {
    const index = latest.findIndex((other) => keyOf(other) === keyOf(comment));
    return index < 0 ? [...latest, comment] : latest.with(index, comment);
  };
  return {
    all,
    written: all.filter(({ text }) => text.trim() !== ""),
    put: (comment) => setAll((latest) => put(comment, latest)),
    remove: (place) => setAll((latest) => latest.filter((comment) => keyOf(comment) !== keyOf(place))),
    forgetSent: () => forgetSent(key, all),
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
