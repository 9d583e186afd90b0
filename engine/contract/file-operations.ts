// The operations on a run's files.
import { z } from "zod";
import { decides, READS, type Access } from "./access.ts";
import { LIMITS } from "./limits.ts";
import { Run } from "./run.ts";
import { Settings } from "./settings.ts";
import { Commit, RunRef } from "./values.ts";
import { WorktreePath } from "./worktree-path.ts";

const MIB = 1024 * 1024;

export const FILE_LIMITS = {
  folderEntries: 5000,
  textBytes: 2 * MIB,
  imageBytes: 10 * MIB,
  searchChars: 255,
  matches: 500,
  /** Of each line that matches. */
  matchChars: 200,
} as const;

/** `other` is a socket, a pipe or a device. */
export const EntryKind = z.enum(["folder", "file", "link", "submodule", "other"]);
export type EntryKind = z.infer<typeof EntryKind>;

export const FolderEntry = z.object({
  name: z.string(),
  kind: EntryKind,
  /** git ignores it, or it is one of the files of `copy`. */
  ignored: z.boolean(),
});
export type FolderEntry = z.infer<typeof FolderEntry>;

export const FileContent = z.discriminatedUnion("kind", [
  z.object({ kind: z.literal("text"), bytes: z.int(), text: z.string() }),
  z.object({ kind: z.literal("image"), bytes: z.int(), mime: z.string(), base64: z.string() }),
  z.object({ kind: z.enum(["binary", "too_large"]), bytes: z.int() }),
  z.object({ kind: z.literal("link"), target: z.string() }),
  z.object({ kind: z.enum(["folder", "submodule", "other"]) }),
]);
export type FileContent = z.infer<typeof FileContent>;

/** `text` is the part of the line around the match. */
export const Match = z.object({ path: z.string(), line: z.int(), text: z.string() });
export type Match = z.infer<typeof Match>;

const target = z.strictObject({ run: RunRef });

const READS_IGNORED: Access = {
  writes: false,
  barredToAgents: ({ ignored }) => ignored === true && "read a run's ignored files",
};

export const fileOperations = {
  file: {
    summary: "A text file as of a run's last checkpoint. `path` can be as an agent wrote it: whole, or only its end",
    access: READS,
    input: target.extend({ path: z.string().min(1).max(LIMITS.entryChars) }),
    output: z.object({ path: z.string(), text: z.string() }),
  },
  files: {
    summary: "Up to 50 of the project's paths that match, best first",
    access: READS,
    input: z.strictObject({
      query: z.string().max(255),
      /** The files that this run's agent has, or else those that a run from this base would get, in place of the checkout's. */
      run: RunRef.optional(),
      base: Settings.shape.base.optional(),
    }),
    output: z.array(z.string()),
  },
  folder: {
    summary: "What a folder of a run's worktree holds now, or of its last commit if it has no worktree. Folders first",
    access: READS,
    input: target.extend({ path: WorktreePath.optional() }),
    /** `more` counts the entries past the limit. */
    output: z.object({ entries: z.array(FolderEntry), more: z.int() }),
  },
  content: {
    summary: "A file of a run's worktree as it is now, or of its last commit if it has none. No link is followed",
    access: READS_IGNORED,
    input: target.extend({
      path: WorktreePath,
      /** Reads it even if it can't land, as a `.env` can't. */
      ignored: z.boolean().default(false),
    }),
    output: FileContent,
  },
  contentAt: {
    summary: "A file on one side of a diff. `side` is the diff's `from` or `to`",
    access: READS,
    input: z.strictObject({ side: Commit, path: WorktreePath }),
    output: FileContent,
  },
  search: {
    summary: "Up to 500 lines that hold a text, in a run's files that can land. Case counts if the text has a capital",
    access: READS,
    input: target.extend({
      text: z
        .string()
        .min(1, "Say what to search for.")
        .max(FILE_LIMITS.searchChars, "A search can have 255 characters at most.")
        .refine((text) => !/[\n\0]/.test(text), "Search for text that is on one line."),
      /** Only in this folder or file. */
      path: WorktreePath.optional(),
    }),
    output: z.object({ matches: z.array(Match), more: z.boolean() }),
  },
  takeBack: {
    summary:
      "Take one file or hunk of a diff back, as the user's own edit. It is refused if the file has changed since",
    access: decides("take a change back"),
    input: target.extend({
      /** The sides of the diff that the caller saw. */
      from: Commit,
      to: Commit,
      path: WorktreePath,
      /** Only the hunk that has this line of the changed file. */
      line: z.int().min(1).optional(),
    }),
    output: Run,
  },
  putBack: {
    summary: "Undo a take-back: the latest, or the one whose id `taken_back` gave",
    access: decides("undo a take-back"),
    input: target.extend({ take_back: z.string().min(1).max(64).optional() }),
    output: Run,
  },
} as const;
