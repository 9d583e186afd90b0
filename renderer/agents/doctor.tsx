import { Stethoscope } from "lucide-react";
import { useState, type ReactNode } from "react";
import type { Diagnosis } from "../../engine/contract/agents.ts";
import { count } from "../../engine/contract/wording.ts";
import { seam } from "../connection/bridge.ts";
import { useAction } from "../connection/queries.ts";
import { Button } from "../ui/button.tsx";
import { VerdictMark } from "../ui/marks.tsx";

/** It waits to be asked, since it starts every installed agent and runs each profile's key command. */
export function Doctor(): ReactNode {
  const [findings, setFindings] = useState<Diagnosis[]>();
  const examine = useAction(async () => setFindings(await seam.call("doctor", {})));
  return (
    <li className="stack" aria-label="Doctor">
      <div className="row wrap">
        <div className="subject">
          <h3>Doctor</h3>
          <output className="dim">
            <small>{examine.pending ? "Starting each agent in turn…" : summaryOf(findings)}</small>
          </output>
        </div>
        <Button icon={Stethoscope} busy={examine.pending} onClick={() => examine.run()}>
          {findings ? "Check again" : "Check everything"}
        </Button>
      </div>
      {findings && (
        <ul className="diagnosis" aria-label="Findings">
          {findings.map(({ subject, verdict, message }, index) => (
            <li key={index}>
              <VerdictMark verdict={verdict} />
              <span className="verbatim">{subject}</span>
              <span className={verdict === "problem" ? "verbatim" : "verbatim dim"}>{message}</span>
            </li>
          ))}
        </ul>
      )}
    </li>
  );
}

function summaryOf(findings: Diagnosis[] | undefined): string {
  if (!findings)
    return "Checks git, Node, your config, each agent, your runners and the terminal. Nothing is sent to a model.";
  const problems = findings.filter(({ verdict }) => verdict === "problem").length;
  return problems > 0 ? `Found ${count(problems, "problem")}.` : "Found no problem.";
}
