import { z } from "zod";
import { decides, READS } from "./access.ts";
import { DigestLine } from "./digest.ts";
import { Run } from "./run.ts";
import { RunId } from "./values.ts";

/** What needs the user in one project. An interface asks each project that it can reach. */
export const ProjectInbox = z.object({
  root: z.string(),
  name: z.string(),
  /** Those that have waited longest come first. */
  runs: z.array(Run),
  /** Whatever else needs a person, one sentence each, such as a run that can't be opened. */
  problems: z.array(z.string()),
});
export type ProjectInbox = z.infer<typeof ProjectInbox>;

export const Digest = z.object({
  since: z.string(),
  /** Whether `since` is a day ago only because the user has never looked. */
  is_first_look: z.boolean(),
  /** What to give `markLooked` once the user has seen this. */
  until: z.string(),
  /** Oldest first. */
  lines: z.array(DigestLine),
  /** How many older lines there are. */
  left_out: z.int(),
});
export type Digest = z.infer<typeof Digest>;

const Time = z.iso.datetime({ offset: true, error: "Give the time as in 2030-01-31T06:00:00Z." });

/** Each place that shows a digest has its own last look. */
const View = z.string().min(1).max(64).default("inbox");

export const inboxOperations = {
  inbox: {
    summary: "What needs the user in this project",
    access: READS,
    input: z.strictObject({}),
    output: ProjectInbox,
  },
  digest: {
    summary: "What has happened to every run, or to some, since a time or since the user last looked",
    access: READS,
    input: z.strictObject({
      view: View,
      since: Time.optional(),
      /** Ids, with commas between. */
      runs: z
        .string()
        .refine(
          (list) => list === "" || list.split(",").every((id) => RunId.safeParse(id).success),
          "Name runs by their ids, with commas between, such as 3a,4a.",
        )
        .optional(),
    }),
    output: Digest,
  },
  markLooked: {
    summary: "Note that the user has seen a digest, so that the next one begins at its `until`",
    access: decides("mark news as seen"),
    input: z.strictObject({ view: View, until: Time }),
    output: z.object({ looked_at: z.string() }),
  },
} as const;

/** All that the inbox asks of a project. The desktop app lets a window ask no more of one that is not its own. */
export const INBOX_CALLS = [
  "inbox",
  "digest",
  "markLooked",
  "attachment",
  "compare",
  "patch",
  "approve",
  "reject",
  "answer",
  "pr",
  "resume",
  "send",
] as const;
