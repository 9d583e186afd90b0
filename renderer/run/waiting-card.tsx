import { useQuery } from "@tanstack/react-query";
import type { ReactNode } from "react";
import { canSwitchHelp } from "../../engine/contract/actions.ts";
import { UNWATCHED } from "../../engine/contract/due.ts";
import type { Run } from "../../engine/contract/run.ts";
import { describeStatus } from "../../engine/contract/status.ts";
import { seam } from "../connection/bridge.ts";
import { hrefOf } from "../state/route.ts";
import { StatusMark } from "../ui/marks.tsx";
import { Notice } from "../ui/states.tsx";
import { ActionButton } from "./action-button.tsx";
import { useRunActions } from "./actions.ts";
import { Card } from "./card.tsx";
import { SwitchMenu } from "./switch-menu.tsx";

const WATCHER_REFRESH_MS = 10_000;

/** For a run that waits for a time or for other runs. It needs nobody, so nothing in it calls for attention. */
export function WaitingCard({ run }: { run: Run }): ReactNode {
  const obvious = useRunActions(run).find(({ isWayOn }) => isWayOn)?.id;
  const { data: watcher } = useQuery({
    queryKey: ["watcher"],
    queryFn: () => seam.call("watcher", {}),
    refetchInterval: WATCHER_REFRESH_MS,
    gcTime: 0,
  });
  return (
    <>
      {watcher?.is_watched === false && <Notice>{UNWATCHED}</Notice>}
      {/* The Subtasks tab says all that there is to say of those. */}
      {run.reason_code !== "subtasks" && (
        <Card title={describeStatus(run)} tone="waiting" icon={<StatusMark run={run} />}>
          <p className="reason dim verbatim" tabIndex={0}>
            {run.reason}
          </p>
          <div className="row wrap">
            {obvious && obvious !== "cancel" && <ActionButton run={run} action={obvious} />}
            {canSwitchHelp(run) && <SwitchMenu run={run} />}
            {run.reason_code === "after" &&
              run.after.slice(0, 3).map((id) => (
                <a key={id} className="button quiet" href={hrefOf({ screen: "run", run: id })}>
                  Open {id}
                </a>
              ))}
            <div className="lesser row">
              <ActionButton run={run} action="cancel" look="quiet" />
            </div>
          </div>
        </Card>
      )}
    </>
  );
}
