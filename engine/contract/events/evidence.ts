import { z } from "zod";
import { CallId, Commit } from "../values.ts";
import { commandResult, event, whole } from "./define.ts";

const trial = {
  /** Of the base. */
  commit: Commit,
  /** The base has the change's tests, and no other part of it. */
  with_tests: z.boolean(),
};

export const evidenceEvents = [
  event("checks_requested", "A person asked for the checks again, or changed them at the gate. `setup` comes first.", {
    setup: z.boolean(),
    by: z.string(),
  }),
  event("checks_waived", "A person let `commit` go on though `commands` fail. If `approved`, it needs no other yes.", {
    commit: Commit,
    commands: z.array(z.string()),
    approved: z.boolean(),
    by: z.string(),
    comment: z.string().nullable(),
    comment_file: whole,
    commit_message: z.string().optional(),
  }),
  event("checks_excused", "Every check passed on this commit but `commands`, which a waiver covers.", {
    commit: Commit,
    commands: z.array(z.string()),
  }),
  event("trial_started", "A check began in a scratch copy of the base, which is set up first.", {
    call: CallId,
    command: z.string(),
    ...trial,
  }),
  event("trial_finished", "That check ended. `passed` is null if the copy could not be had, or it was cut short.", {
    ...commandResult,
    passed: z.boolean().nullable(),
    ...trial,
  }),
  event("base_checked", "How a check fares on this commit of the base, from a trial or from an earlier one.", {
    command: z.string(),
    commit: Commit,
    passed: z.boolean(),
  }),
  event("evidence_gathered", "What the change at `commit` does to the project's tests and checks.", {
    commit: Commit,
    /** How many test files it adds or edits. */
    test_files: z.int(),
    /** Files, and the names of tests in files that stay. The first hundred. */
    deleted_tests: z.array(z.string()),
    deleted_tests_file: whole,
    /** Edited files that define the checks. */
    check_files: z.array(z.string()),
    check_files_file: whole,
  }),
  event("tests_tried", "Whether a check fails on the base with only the change's tests. Null if that is unknown.", {
    fail: z.boolean().nullable(),
    /** The check that fails, or why it is unknown. */
    detail: z.string().nullable(),
  }),
] as const;
