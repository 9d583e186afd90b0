import type { Span } from "../../system/text-edit.ts";

/** How much had to be made to hold an entry: the entry alone, its group too, or the whole document. */
export const EXTENTS = ["entry", "group", "document"] as const;
export type Extent = (typeof EXTENTS)[number];

/** Where an entry is: under `name`, in the top-level group `key`. */
export interface Address {
  key: string;
  name: string;
}

/** One entry of a config file's text. Each edit gives the new text, with every other character as it was. */
export interface EntryText {
  /** Every string value in the entry, or undefined if there is no entry. */
  strings: (Span & { value: string })[] | undefined;
  insert(entry: Record<string, unknown>): { text: string; made: Extent };
  /** The exact inverse of `insert`. What was made for the entry goes too, unless it now holds something else. */
  remove(made: Extent): string;
}

/** A text that can't be edited safely. The message completes "The file …". */
export class Malformed extends Error {
  override readonly name = "Malformed";
}
