import type { ReactNode } from "react";
import { LIMIT_NAMES, parseLimit, type Limit, type TypedBudget } from "../../engine/contract/budget.ts";
import { Budget } from "../../engine/contract/settings.ts";

interface BudgetFieldsProps {
  budget: TypedBudget | undefined;
  /** The limits that hold where a field is left empty. */
  fallback?: Budget;
  onChange: (budget: TypedBudget | undefined) => void;
  under?: (limit: Limit) => ReactNode;
}

/** The fields are text, since a number field drops the `k` of `500k` and the comma of `2,50` without a word. */
export function BudgetFields({ budget, fallback, onChange, under }: BudgetFieldsProps): ReactNode {
  function change(limit: Limit, text: string): void {
    const { [limit]: _old, ...others } = budget ?? {};
    // A plain number is kept as one, so that typing the stored value again is no edit.
    const isPlain = String(Number(text)) === text && parseLimit(limit, text) === Number(text);
    const next = text ? { ...others, [limit]: isPlain ? Number(text) : text } : others;
    onChange(Object.keys(next).length > 0 ? next : undefined);
  }
  return (
    <div className="budget-fields">
      {Budget.keyof().options.map((limit) => {
        const typed = budget?.[limit] ?? "";
        const amount = typeof typed === "string" && typed.trim() ? parseLimit(limit, typed) : undefined;
        // On the way to `0.5`, `0` is no mistake.
        const problem = typeof amount === "object" && !/^[$€£0.,]*$/.test(String(typed)) && amount.problem;
        return (
          <label key={limit} className="labelled">
            <small className="dim clip">
              {LIMIT_NAMES[limit]}
              {typeof amount === "number" && `: ${amount.toLocaleString("en", { maximumFractionDigits: 6 })}`}
            </small>
            <input
              className="input"
              aria-label={`${LIMIT_NAMES[limit]} limit`}
              aria-invalid={Boolean(problem)}
              placeholder={fallback?.[limit]?.toString() ?? "No limit"}
              value={typed}
              onChange={({ target }) => change(limit, target.value)}
            />
            {problem ? <small className="bad">{problem}</small> : under?.(limit)}
          </label>
        );
      })}
    </div>
  );
}
