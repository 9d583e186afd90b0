import { Check, CircleHelp, TriangleAlert } from "lucide-react";
import type { ReactNode } from "react";
import { evidenceOf, remarkOn, type Evidence } from "../../engine/contract/evidence.ts";
import type { CheckResult, Run } from "../../engine/contract/run.ts";
import { revealHidden } from "../../engine/contract/wording.ts";
import { ResultMark } from "../ui/marks.tsx";
import { Spinner } from "../ui/states.tsx";

const MARKS: Record<Evidence["tone"], ReactNode> = {
  good: <Check className="ok" />,
  warning: <TriangleAlert className="wait" />,
  pending: <Spinner />,
  unknown: <CircleHelp />,
};

export function EvidenceList({ run }: { run: Run }): ReactNode {
  const evidence = evidenceOf(run);
  if (evidence.length === 0) return null;
  return (
    <ul className="evidence" aria-label="Evidence">
      {evidence.map(({ tone, text }) => (
        <li key={text} className={tone === "warning" ? "row" : "row dim"}>
          {MARKS[tone]}
          <span className="grow verbatim">{revealHidden(text)}</span>
        </li>
      ))}
    </ul>
  );
}

/** For inside a row. */
export function CheckLine({ check, base }: { check: CheckResult; base: string }): ReactNode {
  const remark = remarkOn(check, base);
  return (
    <>
      <ResultMark passed={check.passed} />
      <code className="clip">{revealHidden(check.command)}</code>
      {remark && <small className="dim fixed">{remark}</small>}
    </>
  );
}
