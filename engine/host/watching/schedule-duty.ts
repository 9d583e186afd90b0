import type { RunManager } from "../../runs/run-manager.ts";
import { pendingSchedules, startDueSchedules } from "../schedules/start-due.ts";
import type { Duty } from "./duty.ts";

/** Starts the runs of the user's schedules. */
export function scheduleDuty(manager: RunManager): Duty {
  return {
    isWanted: () => pendingSchedules(manager.project).length > 0,
    attend: () => startDueSchedules(manager),
  };
}
