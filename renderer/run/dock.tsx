import { Circle, CircleCheck, CircleDashed, CircleDot, ListTodo } from "lucide-react";
import { useState, type ComponentType, type ReactNode } from "react";
import { whyOnlyShown, whyUnanswerable } from "../../engine/contract/later.ts";
import { hasWon } from "../../engine/contract/race.ts";
import { canResume, hasEnded, waitsItsTurn, type Run } from "../../engine/contract/run.ts";
import { isSplit } from "../../engine/contract/stages/subtasks.ts";
import type { ApprovalKind, TodoEntry } from "../../engine/contract/values.ts";
import { BudgetCard } from "../budget/run-budget.tsx";
import { DiscardRivals } from "../compare/race-parts.tsx";
import { PullRequestCard, standsAtPullRequest } from "../forge/pull-request-card.tsx";
import { Disclosure } from "../ui/disclosure.tsx";
import { Notice } from "../ui/states.tsx";
import { useRunAction } from "./actions.ts";
import type { ApprovalProps } from "./card.tsx";
import { CarryOn } from "./carry-on.tsx";
import { ConflictWarning } from "./conflict-warning.tsx";
import { DocumentCard } from "./document-card.tsx";
import { DoneCard } from "./done-card.tsx";
import { FollowUp } from "./follow-up.tsx";
import { MergeCard } from "./merge-card.tsx";
import { PermissionCard } from "./permission-card.tsx";
import { QuestionCard } from "./question-card.tsx";
import { Queue } from "./queue.tsx";
import { RunCommands } from "./run-commands.tsx";
import { StoppedCard } from "./stopped-card.tsx";
import { TrustCard } from "./trust-card.tsx";
import { UnsentNotices } from "./unsent-notices.tsx";
import { UpdateCard } from "./update-card.tsx";
import { WaitingCard } from "./waiting-card.tsx";

const APPROVAL_CARDS: Record<ApprovalKind, ComponentType<ApprovalProps>> = {
  spec: DocumentCard,
  plan: DocumentCard,
  merge: MergeCard,
  permission: PermissionCard,
  question: QuestionCard,
  trust: TrustCard,
};

const TODO_MARKS: Record<TodoEntry["status"], ReactNode> = {
  pending: <Circle aria-label="To do" />,
  in_progress: <CircleDot className="accent" aria-label="In progress" />,
  completed: <CircleCheck className="ok" aria-label="Done" />,
};

/** Everything under the timeline: what the run is up to, what it needs, and the user's next word. */
export function Dock({ run }: { run: Run }): ReactNode {
  const why = whyOnlyShown(run);
  const isDone = run.status === "done";
  return (
    <div className="dock stack">
      {run.warning && <Notice>{run.warning}</Notice>}
      <UnsentNotices run={run} />
      {run.todo.length > 0 && !isDone && <Todo entries={run.todo} />}
      {!isDone && <Queue run={run} />}
      {!isDone && run.changes.files > 0 && <ConflictWarning run={run} />}
      {why ? <UpdateCard run={run} why={why} /> : <Controls run={run} />}
      <RunCommands run={run} />
    </div>
  );
}

function Controls({ run }: { run: Run }): ReactNode {
  const [approval] = run.approvals;
  const why = whyUnanswerable(approval);
  const ApprovalCard = approval && !why && APPROVAL_CARDS[approval.kind];
  const Stopped = standsAtPullRequest(run) ? PullRequestCard : waitsItsTurn(run) ? WaitingCard : StoppedCard;
  const WayOn = useRunAction(run, "budget")?.isWayOn ? BudgetCard : Stopped;
  return (
    <>
      {why && <UpdateCard run={run} why={why} />}
      {ApprovalCard && <ApprovalCard key={approval.id} run={run} approval={approval} />}
      {canResume(run) && <WayOn key={`${run.status} ${run.reason_code}`} run={run} />}
      {hasWon(run) && <DiscardRivals task={run.task} />}
      {run.status === "done" && run.outcome !== "answered" && <DoneCard key={run.outcome} run={run} />}
      {hasEnded(run) ? <CarryOn run={run} /> : !isSplit(run) && <FollowUp run={run} />}
    </>
  );
}

function Todo({ entries }: { entries: TodoEntry[] }): ReactNode {
  const [isOpen, setOpen] = useState(false);
  const done = entries.filter(({ status }) => status === "completed").length;
  const current = entries.find(({ status }) => status === "in_progress");
  const summary = `To-do list${current ? ` · ${current.content}` : ""}`;
  const aside = (
    <small className="fixed">
      {done} of {entries.length} done
    </small>
  );
  return (
    <div className="todo">
      <Disclosure icon={<ListTodo />} summary={summary} aside={aside} open={isOpen} onToggle={() => setOpen(!isOpen)}>
        <ul aria-label="To-do list" tabIndex={0}>
          {entries.map(({ content, status }, index) => (
            <li key={index} className={status === "in_progress" ? "row" : "row dim"}>
              {TODO_MARKS[status] ?? <CircleDashed aria-label={status} />}
              {content}
            </li>
          ))}
        </ul>
      </Disclosure>
    </div>
  );
}
