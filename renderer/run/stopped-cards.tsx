import { Play } from "lucide-react";
import type { ReactNode } from "react";
import type { Run } from "../../engine/contract/run.ts";
import { describeStatus } from "../../engine/contract/status.ts";
import { seam } from "../connection/bridge.ts";
import { useAction } from "../connection/queries.ts";
import { runCommand, useCommand } from "../state/commands.ts";
import { Button } from "../ui/button.tsx";
import { StatusMark } from "../ui/marks.tsx";
import { SwitchMenu } from "./agent-cards.tsx";
import { Card } from "./card.tsx";

/** Why a run stopped, and the way on. */
export function StoppedCard({ run }: { run: Run }): ReactNode {
  const resume = useAction(() => seam.call("resume", { run: run.id }));
  useCommand("resume", `Resume run ${run.id}`, resume.run);

  const tone = run.status === "paused" ? "asking" : run.status === "cancelled" ? "settled" : "failing";
  return (
    <Card title={describeStatus(run)} tone={tone} icon={<StatusMark run={run} />}>
      <p className="reason dim verbatim" tabIndex={0}>
        {run.reason ?? "The work so far is kept, and the agent can carry on from it."}
      </p>
      <div className="row wrap">
        <Button look="primary" icon={Play} busy={resume.pending} onClick={() => resume.run()}>
          Resume
        </Button>
        <SwitchMenu run={run} />
        <span className="grow" />
        <Button look="quiet" onClick={() => runCommand("discard")}>
          Discard
        </Button>
      </div>
    </Card>
  );
}
