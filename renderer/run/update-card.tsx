import type { ReactNode } from "react";
import type { Run } from "../../engine/contract/run.ts";
import { describeStatus } from "../../engine/contract/status.ts";
import { StatusMark } from "../ui/marks.tsx";
import { Card } from "./card.tsx";

/** Where a run stands, when its next step needs a newer Vibe. */
export function UpdateCard({ run, why }: { run: Run; why: string }): ReactNode {
  return (
    <Card title={describeStatus(run)} tone="settled" icon={<StatusMark run={run} />}>
      {run.reason && (
        <p className="reason dim verbatim" tabIndex={0}>
          {run.reason}
        </p>
      )}
      <p className="verbatim">{why}</p>
    </Card>
  );
}
