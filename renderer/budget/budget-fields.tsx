import type { ReactNode } from "react";
import { LIMIT_NAMES, type Limit } from "../../engine/contract/budget.ts";
import { Budget } from "../../engine/contract/settings.ts";
import "./budget.css";

interface BudgetFieldsProps {
  budget: Budget | undefined;
  /** The limits that hold where a field is left empty. */
  fallback?: Budget;
  onChange: (budget: Budget | undefined) => void;
  under?: (limit: Limit) => ReactNode;
}

export function BudgetFields({ budget, fallback, onChange, under }: BudgetFieldsProps): ReactNode {
  function change(limit: Limit, { value, valueAsNumber }: HTMLInputElement): void {
    const { [limit]: _old, ...others } = budget ?? {};
    const next = value ? { ...others, [limit]: valueAsNumber } : others;
    onChange(Object.keys(next).length > 0 ? next : undefined);
  }
  return (
    <div className="budget-fields">
      {Budget.keyof().options.map((limit) => (
        <label key={limit} className="labelled">
          <small className="dim">{LIMIT_NAMES[limit]}</small>
          <input
            className="input"
            type="number"
            min={0}
            step={limit === "tokens" ? 1 : "any"}
            aria-label={`${LIMIT_NAMES[limit]} limit`}
            placeholder={fallback?.[limit]?.toString() ?? "No limit"}
            value={budget?.[limit] ?? ""}
            onChange={({ target }) => change(limit, target)}
          />
          {under?.(limit)}
        </label>
      ))}
    </div>
  );
}
