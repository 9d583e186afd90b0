import { Play } from "lucide-react";
import { useState, type ReactNode } from "react";
import { exhaustedPart } from "../../engine/contract/budget.ts";
import { formatCosts } from "../../engine/contract/history.ts";
import type { Run } from "../../engine/contract/run.ts";
import { Budget } from "../../engine/contract/settings.ts";
import { describeStatus } from "../../engine/contract/status.ts";
import { formatDuration } from "../../engine/contract/wording.ts";
import { seam } from "../connection/bridge.ts";
import { useAction } from "../connection/queries.ts";
import { Card } from "../run/card.tsx";
import { runCommand } from "../state/commands.ts";
import { Button } from "../ui/button.tsx";
import { FormDialog } from "../ui/form-dialog.tsx";
import { StatusMark } from "../ui/marks.tsx";
import { BudgetFields, type Limit } from "./budget-fields.tsx";

/** For a run that its budget has paused. */
export function BudgetCard({ run }: { run: Run }): ReactNode {
  const [typed, setTyped] = useState<Budget>();
  const budget = typed ?? raised(run);
  const raise = useAction(() => setBudget(run, budget));
  const isEnough = exhaustedPart(run, budget) === undefined;
  return (
    <Card title={describeStatus(run)} tone="asking" icon={<StatusMark run={run} />}>
      <p className="dim">{run.reason}</p>
      <form
        className="stack"
        onSubmit={(event) => {
          event.preventDefault();
          raise.run();
        }}
      >
        <Limits run={run} budget={budget} onChange={setTyped} />
        <div className="row wrap">
          <Button type="submit" look="primary" icon={Play} disabled={!isEnough} busy={raise.pending}>
            Raise and resume
          </Button>
          <small className="grow dim">{!isEnough && "Each limit must be above what is spent, or empty."}</small>
          <Button look="quiet" onClick={() => runCommand("discard")}>
            Discard
          </Button>
        </div>
      </form>
    </Card>
  );
}

export function BudgetDialog({ run, onClose }: { run: Run; onClose: () => void }): ReactNode {
  const [budget, setTyped] = useState(run.settings.budget ?? {});
  return (
    <FormDialog
      title={`Budget of ${run.id}`}
      detail="Reaching a limit pauses the run, and keeps its work. Cost is in the currency that the agent reports."
      action="Save"
      submit={() => setBudget(run, budget)}
      onClose={onClose}
    >
      <Limits run={run} budget={budget} onChange={setTyped} />
    </FormDialog>
  );
}

function Limits({
  run,
  budget,
  onChange,
}: {
  run: Run;
  budget: Budget;
  onChange: (budget: Budget) => void;
}): ReactNode {
  const { total_tokens: tokens, cost, currency } = run.usage;
  const spent: Record<Limit, string | undefined> = {
    tokens: tokens?.toLocaleString("en"),
    cost: cost === null ? undefined : formatCosts([{ amount: cost, currency }])[0],
    minutes: formatDuration(run.active_ms),
  };
  return (
    <BudgetFields
      budget={budget}
      onChange={(next) => onChange(next ?? {})}
      under={(limit) => (
        <small className={exhaustedPart(run, { [limit]: budget[limit] }) ? "wait" : "dim"}>
          Spent: {spent[limit] ?? "unknown"}
        </small>
      )}
    />
  );
}

function setBudget({ id }: Run, { tokens, cost, minutes }: Budget): Promise<Run> {
  return seam.call("budget", { run: id, tokens: tokens ?? null, cost: cost ?? null, minutes: minutes ?? null });
}

/** The run's budget, with each limit that is used up doubled until it leaves room. */
function raised(run: Run): Budget {
  const budget = { ...run.settings.budget };
  for (const limit of Budget.keyof().options) {
    while (budget[limit] && exhaustedPart(run, { [limit]: budget[limit] })) budget[limit] *= 2;
  }
  return budget;
}
