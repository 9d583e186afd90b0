import { SearchX, Trash2 } from "lucide-react";
import type { ReactNode } from "react";
import { LIMIT_NAMES, type Limit } from "../../engine/contract/budget.ts";
import { compareRuns } from "../../engine/contract/run.ts";
import { describeNext, describeOccurrence, describeTiming, type Schedule } from "../../engine/contract/schedules.ts";
import { describeStatus } from "../../engine/contract/status.ts";
import { revealHidden } from "../../engine/contract/wording.ts";
import { seam } from "../connection/bridge.ts";
import { useAction, useAgentName } from "../connection/queries.ts";
import { runnerLabel } from "../runners/runner-sign.tsx";
import { hrefOf, navigate } from "../state/route.ts";
import { useFeed } from "../state/runs.ts";
import { PERMISSION_OPTIONS, WORKFLOW_OPTIONS } from "../task/options.ts";
import { Button } from "../ui/button.tsx";
import { confirm } from "../ui/confirm.tsx";
import { StatusMark } from "../ui/marks.tsx";
import { Empty, Loaded, Notice } from "../ui/states.tsx";
import { Ago, useNow } from "../ui/time.tsx";
import { showDone } from "../ui/toasts.tsx";
import { refreshSchedules, useSchedules } from "./use-schedules.ts";

const LATEST_RUNS = 10;

export function ScheduleScreen({ id }: { id: string }): ReactNode {
  return (
    <Loaded query={useSchedules()} what="the schedule">
      {(schedules) => {
        const schedule = schedules.find((each) => each.id === id);
        if (schedule) return <Details schedule={schedule} />;
        return (
          <Empty icon={SearchX} title={`This project has no schedule ${id}`}>
            To add one, write a new task and choose Repeat.
          </Empty>
        );
      }}
    </Loaded>
  );
}

function Details({ schedule }: { schedule: Schedule }): ReactNode {
  const { id, title, prompt, settings, cron, last, problem } = schedule;
  const now = useNow(5000);
  const agent = useAgentName(settings.agent ?? "Your default");
  const own = [...useFeed(({ runs }) => runs).values()].filter((run) => run.settings.schedule?.id === id);
  const remove = useAction(async () => {
    const detail = "It starts no more runs. Those that it has started go on.";
    if (!(await confirm({ title: "Remove this schedule?", detail, action: "Remove" }))) return;
    await seam.call("removeSchedule", { id });
    navigate({ screen: "new" });
    showDone("Schedule removed.");
    await refreshSchedules();
  });
  const facts = {
    When: (
      <>
        {describeTiming(schedule)} <code className="dim">{cron}</code>
      </>
    ),
    Next: describeNext(schedule, now),
    Last: last && !problem && describeOccurrence(last, now),
    Agent: agent,
    Workflow: WORKFLOW_OPTIONS.find(({ value }) => value === settings.workflow)?.label,
    Runner: settings.runner && runnerLabel(settings.runner),
    Base: <code>{revealHidden(settings.base ?? "")}</code>,
    Permissions: PERMISSION_OPTIONS.find(({ value }) => value === settings.permissions)?.label,
    Merging: settings.gates && !settings.gates.includes("merge") && "Without asking you",
    Checks: settings.checks?.length ? (
      <code className="verbatim">{revealHidden(settings.checks.join("\n"))}</code>
    ) : null,
    Budget: Object.entries(settings.budget ?? {})
      .map(([limit, most]) => `${LIMIT_NAMES[limit as Limit]}: ${most.toLocaleString("en")}`)
      .join(", "),
    Task: prompt.trim() !== title && <span className="verbatim">{revealHidden(prompt)}</span>,
  };
  return (
    <div className="page schedule">
      <div className="stack">
        <div className="row">
          <h1 className="grow verbatim">{revealHidden(title)}</h1>
          <Button icon={Trash2} busy={remove.pending} onClick={() => remove.run()}>
            Remove schedule
          </Button>
        </div>
        {problem && <Notice>{revealHidden(problem)}</Notice>}
        {cron && (
          <dl>
            {Object.entries(facts).map(
              ([name, value]) =>
                value && (
                  <div key={name}>
                    <dt className="dim">{name}</dt>
                    <dd>{value}</dd>
                  </div>
                ),
            )}
          </dl>
        )}
        <p className="dim">
          It starts runs while Vibe is running. A time that is missed runs once, and one that comes while the last run
          is still open is skipped.
        </p>
        {own.length > 0 && (
          <section aria-label="Latest runs">
            <h2>Latest runs</h2>
            {own
              .toSorted(compareRuns)
              .slice(-LATEST_RUNS)
              .toReversed()
              .map((run) => (
                <a key={run.id} className="row" href={hrefOf({ screen: "run", run: run.id })}>
                  <StatusMark run={run} />
                  <span className="grow clip">
                    {run.id} · {describeStatus(run)}
                  </span>
                  <small className="dim fixed">
                    <Ago at={run.created_at} />
                  </small>
                </a>
              ))}
          </section>
        )}
      </div>
    </div>
  );
}
