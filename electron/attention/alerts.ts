import { groupOf } from "../../engine/contract/groups.ts";
import { isWaiting, type Run } from "../../engine/contract/run.ts";
import { describeStatus } from "../../engine/contract/status.ts";
import type { Outcome, PauseCode } from "../../engine/contract/values.ts";
import { firstLine } from "../../engine/contract/wording.ts";

/** Something about a run that is worth one notification. It lasts for as long as the run gives the same `key`. */
export interface Alert {
  key: string;
  text: string;
}

/** The user brought these about, as they do a cancel, so none is news. Nor is a scheduled run that changed nothing. */
const OWN_DOING = new Set<unknown>([
  "rejected",
  "in_terminal",
  "stopped",
  "rewound",
  "restored",
  "discarded",
  "reverted",
  "unchanged",
] satisfies (PauseCode | Outcome)[]);

export function alertsOf(run: Run): Alert[] {
  if (OWN_DOING.has(run.status === "paused" ? run.reason_code : run.outcome)) return [];
  // Waiting is no news, but a reply to post or being signed out is.
  if (isWaiting(run))
    return groupOf(run) === "Needs you" ? [{ key: describeStatus(run), text: describeStatus(run) }] : [];
  switch (run.status) {
    case "waiting":
      return run.approvals.map((approval) => ({
        key: approval.id,
        text: describeStatus({ ...run, approvals: [approval] }),
      }));
    case "paused":
    case "interrupted":
    case "failed":
      return [{ key: run.status, text: `${describeStatus(run)}. ${firstLine(run.reason ?? "", 160)}`.trim() }];
    case "done":
      // The news is when the whole is ready.
      return run.parent ? [] : [{ key: run.status, text: describeStatus(run) }];
    default:
      return [];
  }
}
