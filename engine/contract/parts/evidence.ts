// What is known of a change beyond its checks' results. None of it holds a run back.
import { z } from "zod";
import type { Run } from "../run.ts";
import { CallId, Commit } from "../values.ts";
import { definePart } from "./part.ts";

const OpenTrial = z.object({ call: CallId, command: z.string(), commit: Commit, with_tests: z.boolean() });
export type OpenTrial = z.infer<typeof OpenTrial>;

const NOTHING = { evidence: null, tests_fail_without_change: null };
const forget = (): typeof NOTHING => NOTHING;

export const evidence = definePart({
  name: "evidence",
  fields: ["evidence", "tests_fail_without_change"],
  state: { schema: z.object({ trial: OpenTrial.nullable() }), initial: { trial: null } },
  on: {
    evidence_gathered: ({ test_files, deleted_tests, check_files }) => ({
      evidence: { test_files, deleted_tests, check_files, tried: false, detail: null },
      tests_fail_without_change: null,
    }),
    tests_tried: ({ fail, detail }, { run }) =>
      run.evidence ? { evidence: { ...run.evidence, tried: true, detail }, tests_fail_without_change: fail } : {},
    trial_started: ({ call, command, commit, with_tests }) => ({
      state: { trial: { call, command, commit, with_tests } },
    }),
    trial_finished: ({ call }, { state }) => (state.trial?.call === call ? { state: { trial: null } } : {}),
    committed: forget,
    rewound: forget,
    restored: forget,
    checks_requested: forget,
    settings_changed: ({ checks, setup }) => ((checks ?? setup) ? NOTHING : {}),
  },
});

/** The check that the run's owner is running on a scratch copy of the base, if any. */
export function openTrialOf(run: Run): OpenTrial | null {
  return evidence.stateOf(run).trial;
}

/** A change that has only tests has nothing for them to prove. */
export function hasTestsToTry({ evidence: known, settings, changes }: Run): boolean {
  if (!known || known.tried || settings.checks.length === 0) return false;
  return known.test_files > 0 && known.test_files < changes.files;
}
