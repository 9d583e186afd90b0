import { Play } from "lucide-react";
import { useState, type ReactNode } from "react";
import {
  budgetFrom,
  describeSpent,
  exhaustedPart,
  parseLimit,
  raisedBudget,
  wholeBudget,
  type Limit,
  type TypedBudget,
} from "../../engine/contract/budget.ts";
import { budgetForm } from "../../engine/contract/forms.ts";
import type { Run } from "../../engine/contract/run.ts";
import { Budget } from "../../engine/contract/settings.ts";
import { describeStatus } from "../../engine/contract/status.ts";
import { seam } from "../connection/bridge.ts";
import { useAction } from "../connection/queries.ts";
import { ActionButton } from "../run/action-button.tsx";
import { Card } from "../run/card.tsx";
import { FormDialog } from "../ui/form-dialog.tsx";
import { StatusMark } from "../ui/marks.tsx";
import { BudgetFields } from "./budget-fields.tsx";

/** For a run that its budget has paused. */
export function BudgetCard({ run }: { run: Run }): ReactNode {
  const [typed, setTyped] = useState<TypedBudget>();
  const budget = typed ?? raisedBudget(run);
  const raise = useAction(() => setBudget(run, budget));
  const isEnough = !Budget.keyof().options.some((limit) => isUsedUp(run, budget, limit));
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
          <ActionButton
            run={run}
            action="budget"
            type="submit"
            look="primary"
            icon={Play}
            disabled={!isEnough}
            busy={raise.pending}
            onClick={undefined}
          />
          <small className="grow dim">{!isEnough && "Each limit must be above what is spent, or empty."}</small>
          <ActionButton run={run} action="discard" look="quiet" />
        </div>
      </form>
    </Card>
  );
}

export function BudgetDialog({ run, onClose }: { run: Run; onClose: () => void }): ReactNode {
  const [budget, setTyped] = useState<TypedBudget>(run.settings.budget ?? {});
  return (
    <FormDialog {...budgetForm(run)} submit={() => setBudget(run, budget)} onClose={onClose}>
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
  budget: TypedBudget;
  onChange: (budget: TypedBudget) => void;
}): ReactNode {
  return (
    <BudgetFields
      budget={budget}
      onChange={(next) => onChange(next ?? {})}
      under={(limit) => (
        <small className={isUsedUp(run, budget, limit) ? "wait" : "dim"}>{describeSpent(run, limit)}</small>
      )}
    />
  );
}

function isUsedUp(run: Run, budget: TypedBudget, limit: Limit): boolean {
  const typed = budget[limit] ?? "";
  const amount = typeof typed === "string" ? parseLimit(limit, typed) : typed;
  return typeof amount === "number" && exhaustedPart(run, { [limit]: amount }) !== undefined;
}

async function setBudget({ id }: Run, typed: TypedBudget): Promise<Run> {
  return seam.call("budget", { run: id, ...wholeBudget(budgetFrom(typed)) });
}
