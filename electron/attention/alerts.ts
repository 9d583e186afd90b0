import type { Run } from "../../engine/contract/run.ts";
import { describeStatus, firstLine } from "../../engine/contract/wording.ts";

/** Something about a run that is worth one notification. It lasts for as long as the run gives the same `key`. */
export interface Alert {
  key: string;
  text: string;
}

/** Cancelling and discarding are the user's own acts, so they are not news. */
export function alertsOf(run: Run): Alert[] {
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
      return run.outcome === "discarded" ? [] : [{ key: run.status, text: describeStatus(run) }];
    default:
      return [];
  }
}
