import { Bot, ChevronDown, Play } from "lucide-react";
import type { ReactNode } from "react";
import type { Run } from "../../engine/contract/run.ts";
import { describeStatus } from "../../engine/contract/wording.ts";
import { seam } from "../connection/bridge.ts";
import { useAction, useOperation } from "../connection/queries.ts";
import { runCommand, useCommand } from "../state/commands.ts";
import { ActionMenu } from "../ui/action-menu.tsx";
import { Button } from "../ui/button.tsx";
import { StatusMark } from "../ui/marks.tsx";
import { Card } from "./card.tsx";

/** Why a run stopped, and the way on. */
export function StoppedCard({ run }: { run: Run }): ReactNode {
  const agents = useOperation("project", {}).data?.agents ?? [];
  const resume = useAction((agent: string | undefined) => seam.call("resume", { run: run.id, agent }));
  useCommand("resume", `Resume run ${run.id}`, () => resume.run(undefined));

  const others = agents.filter(({ id, installed, scripted }) => id !== run.agent && installed && !scripted);
  const tone = run.status === "paused" ? "asking" : run.status === "cancelled" ? "settled" : "failing";
  return (
    <Card title={describeStatus(run)} tone={tone} icon={<StatusMark run={run} />}>
      <p className="reason dim verbatim" tabIndex={0}>
        {run.reason ?? "The work so far is kept, and the agent can carry on from it."}
      </p>
      <div className="row wrap">
        <Button look="primary" icon={Play} busy={resume.pending} onClick={() => resume.run(undefined)}>
          Resume
        </Button>
        {others.length > 0 && (
          <ActionMenu
            trigger={
              <Button>
                Hand to another agent
                <ChevronDown />
              </Button>
            }
            actions={others.map(({ id, name }) => ({
              id: `agent:${id}`,
              label: name,
              icon: Bot,
              run: () => resume.run(id),
            }))}
          />
        )}
        <span className="grow" />
        <Button look="quiet" onClick={() => runCommand("discard")}>
          Discard
        </Button>
      </div>
    </Card>
  );
}
