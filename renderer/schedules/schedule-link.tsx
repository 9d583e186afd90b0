import { RotateCw, Triangle } from "lucide-react";
import type { ReactNode } from "react";
import { describeTiming, type Schedule } from "../../engine/contract/schedules.ts";
import { revealHidden } from "../../engine/contract/wording.ts";
import { hrefOf, useRoute } from "../state/route.ts";

/** A row of the sidebar. */
export function ScheduleLink({ schedule }: { schedule: Schedule }): ReactNode {
  const href = hrefOf({ screen: "schedule", id: schedule.id });
  const isCurrent = hrefOf(useRoute()) === href;
  const title = revealHidden(schedule.title);
  return (
    <a className="run-link" href={href} aria-current={isCurrent ? "page" : undefined} title={title}>
      {schedule.problem ? (
        <Triangle className="bad" fill="currentColor" strokeWidth={0} />
      ) : (
        <RotateCw className="dim" />
      )}
      <span className="clip">{title}</span>
      <small className="clip dim">{schedule.problem ? "Can't start its run" : describeTiming(schedule)}</small>
    </a>
  );
}
