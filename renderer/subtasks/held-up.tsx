import { RotateCw } from "lucide-react";
import type { ReactNode } from "react";
import { canSwitchHelp } from "../../engine/contract/actions.ts";
import { groupOf } from "../../engine/contract/groups.ts";
import type { Run } from "../../engine/contract/run.ts";
import { describeStatus } from "../../engine/contract/status.ts";
import { firstLine, listNames, revealHidden } from "../../engine/contract/wording.ts";
import { seam } from "../connection/bridge.ts";
import { useAction } from "../connection/queries.ts";
import { ActionButton } from "../run/action-button.tsx";
import { useRunActions } from "../run/actions.ts";
import { SwitchMenu } from "../run/switch-menu.tsx";
import { hrefOf } from "../state/route.ts";
import { Button } from "../ui/button.tsx";
import { confirm } from "../ui/confirm.tsx";
import { StatusMark } from "../ui/marks.tsx";

/** The subtasks that won't go on without the user. While the whole is stopped, its own card resumes them all. */
export function HeldUp({ parent, subtasks }: { parent: Run; subtasks: Run[] }): ReactNode {
  const held = subtasks.filter((run) => groupOf(run) === "Needs you" || run.status === "cancelled");
  if (held.length === 0 || parent.reason_code !== "subtasks") return null;
  return (
    <ul className="held-up panels" aria-label="Subtasks that need you">
      {held.map((run) => (
        <HeldSubtask key={run.id} run={run} waiting={subtasks.filter(({ after }) => after.includes(run.id))} />
      ))}
    </ul>
  );
}

function HeldSubtask({ run, waiting }: { run: Run; waiting: Run[] }): ReactNode {
  const actions = useRunActions(run);
  const canRetry = actions[0]?.id === "resume";
  const drop = useAction(async () => {
    const others = listNames(waiting.filter(({ status }) => status !== "done").map(({ id }) => id));
    const detail = `Its work is left out of the whole${others && `, and ${others} will go on without it`}.`;
    if (await confirm({ title: `Drop ${run.id}?`, detail, action: "Drop it" }))
      await seam.call("discard", { run: run.id });
  }, `${run.uuid}/discard`);
  const href = hrefOf({ screen: "run", run: run.id });
  // A reason's first line can end in a colon, before the agent's own words.
  const reason = run.reason && firstLine(run.reason.replace(/:\s*\n\s*/, ": "), 160);
  const why = [run.id, describeStatus(run), reason].filter(Boolean).join(" · ");
  return (
    <li className="row wrap" aria-label={run.id}>
      <a className="subject" href={href}>
        <strong className="row">
          <StatusMark run={run} />
          <span className="clip">{revealHidden(run.title)}</span>
        </strong>
        <small className="dim verbatim">{revealHidden(why)}</small>
      </a>
      {canRetry ? (
        <ActionButton run={run} action="resume" look="primary" icon={RotateCw}>
          {(label) => (run.status === "failed" ? "Retry" : label)}
        </ActionButton>
      ) : (
        <a className="button primary" href={href}>
          {run.status === "waiting" ? "Answer" : "Open"}
        </a>
      )}
      {canSwitchHelp(run) && <SwitchMenu run={run} label="Switch agent" />}
      {run.status !== "waiting" && actions.some(({ id }) => id === "discard") && (
        <Button look="quiet" busy={drop.pending} onClick={() => drop.run()}>
          Drop…
        </Button>
      )}
    </li>
  );
}
