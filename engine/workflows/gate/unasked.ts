import type { NewEvent } from "../../contract/events.ts";
import { published } from "../../contract/parts/published.ts";
import type { Run } from "../../contract/run.ts";
import { gate } from "../../contract/stages/gate.ts";
import { pullRequestOrderOf } from "../../contract/stages/pull-request.ts";
import type { Unpushed } from "../common/unpushed.ts";

/** The easiest way to make CI pass is to change what it does. */
const DEFINES_CI =
  /^\.(github|gitea|forgejo|circleci|buildkite|woodpecker|ci)\/|^(\.?(drone|woodpecker|travis|gitlab-ci|cirrus|appveyor|azure-pipelines|cloudbuild)\.ya?ml|Jenkinsfile)$/;

/** For a run whose change is on a remote: the event that takes it past the gate, if there is nothing to ask a person. */
export function leaveToGoUnasked(run: Run, { files, parents, isNothing }: Unpushed): NewEvent | undefined {
  const head = run.head ?? "";
  if (isNothing && !pullRequestOrderOf(run)) return { type: "branch_updated", commit: parents[0], head, is_new: false };
  const { causes } = published.stateOf(run);
  const onlyFixesCi =
    causes.includes("ci_failure") && causes.every((cause) => cause === "ci_failure" || cause === "check_failure");
  const isInDoubt =
    gate.stateOf(run).cautions.length > 0 ||
    run.review?.approved === false ||
    files.some(
      ({ path, old_path = path, status }) =>
        status === "deleted" || [path, old_path].some((each) => DEFINES_CI.test(each)),
    );
  return run.settings.push_ci_fixes && onlyFixesCi && !isInDoubt ? { type: "push_allowed", commit: head } : undefined;
}
