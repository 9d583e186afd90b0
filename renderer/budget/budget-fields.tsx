import type { ReactNode } from "react";
import type { Budget } from "../../engine/contract/settings.ts";
import "./budget.css";

export type Limit = keyof Budget;

const FIELDS = [
  { limit: "tokens", label: "Tokens", step: 1 },
  { limit: "cost", label: "Cost", step: "any" },
  { limit: "minutes", label: "Minutes", step: "any" },
] as const;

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
      {FIELDS.map(({ limit, label, step }) => (
        <label key={limit} className="labelled">
          <small className="dim">{label}</small>
          <input
            className="input"
            type="number"
            min={0}
            step={step}
            aria-label={`${label} limit`}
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
