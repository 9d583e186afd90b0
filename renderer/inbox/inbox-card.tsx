import { ArrowUpRight } from "lucide-react";
import { useState, type ReactNode } from "react";
import { actionsOf, questionOf, type ActionId, type RunAction } from "../../engine/contract/actions.ts";
import { whyUpdateIsNeeded } from "../../engine/contract/later.ts";
import type { Approval, Run } from "../../engine/contract/run.ts";
import { describeStatus } from "../../engine/contract/status.ts";
import { capitalized, revealHidden } from "../../engine/contract/wording.ts";
import { useAction } from "../connection/queries.ts";
import { answering } from "../run/actions.ts";
import { Card, ReplyForm } from "../run/card.tsx";
import { useQuestionForm } from "../run/question-card.tsx";
import { forgetSent, useSaved } from "../state/saved.ts";
import { Button } from "../ui/button.tsx";
import { StatusMark } from "../ui/marks.tsx";
import { Ago } from "../ui/time.tsx";
import type { Reached } from "./projects.ts";
import { Subject } from "./subject.tsx";

interface InboxCardProps {
  project: Reached;
  run: Run;
  onAnswered: () => Promise<unknown>;
}

type Work = () => Promise<unknown>;

/** One run that needs the user, with the ways on that take no more than a click or a few words. */
export function InboxCard(props: InboxCardProps): ReactNode {
  const { project, run } = props;
  const why = whyUpdateIsNeeded(run);
  const approval = why ? undefined : run.approvals[0];
  const open = useAction(() => project.open(run.id));
  const opener = (
    <div className="lesser row">
      <Button look="quiet" icon={ArrowUpRight} busy={open.pending} onClick={() => open.run()}>
        Open {run.id}
      </Button>
    </div>
  );
  return (
    <Card
      title={revealHidden(run.title)}
      tone={run.status === "failed" || run.status === "interrupted" ? "failing" : "asking"}
      icon={<StatusMark run={run} />}
      aside={
        <small className="dim fixed">
          {run.id} · <Ago at={approval?.requested_at ?? run.updated_at} />
        </small>
      }
    >
      <p className="verbatim">{revealHidden(headline(run, approval))}</p>
      {approval && <Subject project={project} run={run} approval={approval} />}
      {!approval && (why ?? run.reason) && (
        <p className="reason dim verbatim" tabIndex={0}>
          {revealHidden(why ?? run.reason ?? "")}
        </p>
      )}
      {approval?.kind === "question" ? (
        <Question {...props} approval={approval} opener={opener} />
      ) : (
        <WaysOn {...props} opener={opener} />
      )}
    </Card>
  );
}

function headline(run: Run, approval: Approval | undefined): string {
  if (!approval) return describeStatus(run);
  if (approval.kind !== "permission") return questionOf(run, approval);
  // A long command scrolls, so this says how much there is to read.
  const lines = approval.command?.trimEnd().split("\n").length ?? 0;
  const size = approval.command_file ? " that is very long" : lines > 1 ? ` of ${lines} lines` : "";
  return approval.command ? `The agent wants to run a command${size}.` : "The agent asks for permission.";
}

function WaysOn({ project, run, onAnswered, opener }: InboxCardProps & { opener: ReactNode }): ReactNode {
  const [isReplying, setReplying] = useState(false);
  const replyKey = `${run.uuid}/reason`;
  const [reply, setReply] = useSaved(replyKey, "");
  const [approval] = run.approvals;
  const target = { run: run.id, approval: approval?.id ?? "" };
  const scope = answering(run, target.approval);
  const send = useAction(async () => {
    await (approval
      ? project.call("reject", { ...target, reason: reply })
      : project.call("send", { run: run.id, text: reply }));
    forgetSent(replyKey, reply);
    await onAnswered();
  }, scope);

  const askForWords = async (): Promise<void> => setReplying(true);
  const needsWords = approval?.kind !== "permission" && approval?.kind !== "trust";
  const works: Partial<Record<ActionId, Work>> = {
    approve: () => project.call("approve", target),
    always_allow: () => project.call("approve", { ...target, always: true }),
    merge_here: () => project.call("approve", { ...target, merge_here: true }),
    reject: needsWords ? askForWords : () => project.call("reject", target),
    resume: () => project.call("resume", { run: run.id }),
    follow_up: askForWords,
  };
  const ways = actionsOf(run).filter(({ isWayOn }) => isWayOn);
  // Where it is only another way to land, its title and text are better seen first.
  if (approval && ways[0]?.id === "pull_request") works.pull_request = () => project.call("pr", target);

  if (isReplying) {
    return (
      <ReplyForm
        label={`Message for ${run.id}`}
        placeholder="Tell the agent what to do."
        text={reply}
        onText={setReply}
        canSend={reply.trim() !== ""}
        send={send}
        onBack={() => setReplying(false)}
      />
    );
  }
  return (
    <div className="row wrap">
      {ways.map((action, index) => {
        const work = works[action.id];
        const props = { action, scope, isObvious: index === 0 };
        return work && <Way key={action.id} {...props} work={() => work().then(onAnswered)} />;
      })}
      {opener}
    </div>
  );
}

function Question(props: InboxCardProps & { approval: Approval; opener: ReactNode }): ReactNode {
  const { project, run, approval, onAnswered, opener } = props;
  const { inputs, answers, canAnswer, forget } = useQuestionForm(run, approval);
  const target = { run: run.id, approval: approval.id };
  const works: Partial<Record<ActionId, Work>> = {
    answer: () => project.call("answer", { ...target, answers }).then(forget),
    reject: () => project.call("reject", target),
  };
  return (
    <>
      {/* The form keeps its radio buttons apart from those of other cards. */}
      <form className="question stack" onSubmit={(event) => event.preventDefault()}>
        {inputs}
      </form>
      <div className="row wrap">
        {actionsOf(run).map((action) => {
          const work = works[action.id];
          const isAnswer = action.id === "answer";
          const way = { action, scope: answering(run, approval.id), isObvious: isAnswer };
          return (
            work && (
              <Way key={action.id} {...way} disabled={isAnswer && !canAnswer} work={() => work().then(onAnswered)} />
            )
          );
        })}
        {opener}
      </div>
    </>
  );
}

interface WayProps {
  action: RunAction;
  scope: string;
  isObvious: boolean;
  disabled?: boolean;
  work: Work;
}

function Way({ action, scope, isObvious, disabled, work }: WayProps): ReactNode {
  const { run, pending } = useAction(work, scope);
  return (
    <Button
      look={isObvious ? "primary" : "plain"}
      title={capitalized(action.meaning)}
      disabled={disabled}
      busy={pending}
      onClick={() => run()}
    >
      {action.label}
    </Button>
  );
}
