import { TriangleAlert } from "lucide-react";
import type { ReactNode } from "react";
import type { AgentInfo } from "../../engine/contract/agents.ts";

/** What an agent is known not to do. Among a row of choices, it takes a line of its own below them. */
export function Limitations({ agent: { name, limitations } }: { agent: AgentInfo }): ReactNode {
  if (limitations.length === 0) return null;
  return (
    <div className="limitations" role="note" aria-label={`Limitations of ${name}`}>
      <TriangleAlert className="wait" />
      <div>
        {limitations.map(({ code, message }) => (
          <p key={code} className="dim verbatim">
            {message}
          </p>
        ))}
      </div>
    </div>
  );
}
