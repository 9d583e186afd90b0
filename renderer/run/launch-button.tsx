import { SquareTerminal } from "lucide-react";
import type { ReactNode } from "react";
import type { Run } from "../../engine/contract/run.ts";
import { pendingDocument } from "../../engine/contract/workflows.ts";
import { useLaunch } from "../agents/use-launch.ts";
import { useOperation } from "../connection/queries.ts";
import { useCommand } from "../state/commands.ts";
import { Button } from "../ui/button.tsx";

const LABEL = "Launch agent in terminal";

/** Nothing unless the agent has a CLI of its own, and the run has code that it may change. */
export function LaunchButton({ run }: { run: Run }): ReactNode {
  const agent = useOperation("agents", {}).data?.find(({ id }) => id === run.agent);
  const launch = useLaunch(run.agent, run.id);
  const isOffered =
    agent?.has_terminal === true &&
    run.worktree !== null &&
    run.status !== "done" &&
    run.reason_code !== "in_terminal" &&
    !pendingDocument(run);
  useCommand("launch", LABEL, isOffered && launch.run);
  if (!isOffered) return null;
  return (
    <Button icon={SquareTerminal} aria-label={LABEL} title={LABEL} busy={launch.pending} onClick={() => launch.run()}>
      <span className="wide-only">Terminal</span>
    </Button>
  );
}
