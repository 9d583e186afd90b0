import { Inbox, SearchX } from "lucide-react";
import { useEffect, useEffectEvent, useMemo, useRef, type ReactNode } from "react";
import { groupOf, groupRuns, listedId, type GroupName } from "../../engine/contract/groups.ts";
import type { Run } from "../../engine/contract/run.ts";
import type { Schedule } from "../../engine/contract/schedules.ts";
import { describeStatusAndRunner } from "../../engine/contract/status.ts";
import { count, revealHidden } from "../../engine/contract/wording.ts";
import { EntrantBadge } from "../compare/race-parts.tsx";
import { ScheduleLink } from "../schedules/schedule-link.tsx";
import { useSchedules } from "../schedules/use-schedules.ts";
import { useCommand } from "../state/commands.ts";
import { hrefOf, navigate } from "../state/route.ts";
import { useFeed } from "../state/runs.ts";
import { useSavedUnder } from "../state/saved.ts";
import { Counts, StatusMark } from "../ui/marks.tsx";
import { Empty, Loading } from "../ui/states.tsx";
import { Ago, Elapsed } from "../ui/time.tsx";
import { showDone } from "../ui/toasts.tsx";
import { VirtualList, type ListHandle } from "../ui/virtual-list.tsx";

type Row =
  | { key: string; run: Run; isNested: boolean }
  | { key: string; schedule: Schedule }
  | { key: GroupName | "Scheduled"; size: number };

export function RunList({ found, query, current }: { found: Run[]; query: string; current: string | null }): ReactNode {
  const { runs, loaded } = useFeed();
  const list = useRef<ListHandle>(null);
  const groups = useMemo(
    () => groupRuns(found, ({ id }) => query.trim() !== "" || id === current),
    [found, query, current],
  );
  const { data: schedules } = useSchedules();
  const rows = useMemo(() => {
    const ofRuns = groups.flatMap((group): Row[] => [
      { key: group.name, size: group.runs.length - group.nested.size },
      ...group.runs.map((run) => ({ key: run.id, run, isNested: group.nested.has(run) })),
    ]);
    return withSchedules(
      ofRuns,
      schedules?.filter(({ title }) => title.toLowerCase().includes(query.trim().toLowerCase())),
    );
  }, [groups, schedules, query]);
  const listed = groups.flatMap((group) => group.runs);
  const needy = groupRuns([...runs.values()].filter((run) => groupOf(run) === "Needs you"))[0]?.runs ?? [];

  function step(among: Run[], by: 1 | -1): void {
    const index = among.findIndex((run) => run.id === current);
    const next = among.at(index < 0 ? Math.min(by, 0) : (index + by) % among.length);
    if (next) navigate({ screen: "run", run: next.id });
  }
  useCommand("next_needs_me", "Next run that needs me", () =>
    needy.length > 0 ? step(needy, 1) : showDone("No run needs you."),
  );
  useCommand("next_run", "Next run", listed.length > 0 && (() => step(listed, 1)));
  useCommand("previous_run", "Previous run", listed.length > 0 && (() => step(listed, -1)));

  const currentIndex = rows.findIndex((row) => row.key === current);
  const reveal = useEffectEvent(() => list.current?.reveal(currentIndex));
  const isListed = currentIndex >= 0;
  // Only when the user goes to a run. Its place changes whenever another run's status does.
  useEffect(() => {
    if (isListed) reveal();
  }, [current, isListed]);

  if (!loaded) return <Loading what="runs" />;
  if (runs.size === 0 && !schedules?.length)
    return (
      <Empty icon={Inbox} title="No runs yet">
        Tasks that you start here or from the CLI appear in this list.
      </Empty>
    );
  if (rows.length === 0)
    return (
      <Empty icon={SearchX} title="No run matches">
        Search by title, prompt, id, agent or status.
      </Empty>
    );
  return (
    <>
      <output className="visually-hidden">{needy.length > 0 && `${count(needy.length, "run")} waiting for you`}</output>
      <VirtualList ref={list} label="Runs" className="runs" rows={rows} estimate={(row) => ("size" in row ? 36 : 52)}>
        {(row) =>
          "run" in row ? (
            <RunLink run={row.run} isNested={row.isNested} isCurrent={row.key === current} />
          ) : "schedule" in row ? (
            <ScheduleLink schedule={row.schedule} />
          ) : (
            <h2 className="row dim">
              <span className="grow">{row.key}</span>{" "}
              <span className={row.key === "Needs you" ? "wait" : undefined}>{row.size}</span>
            </h2>
          )
        }
      </VirtualList>
    </>
  );
}

/** They come before Done, which can be very long. */
function withSchedules(rows: Row[], schedules: Schedule[] = []): Row[] {
  if (schedules.length === 0) return rows;
  const done = rows.findIndex(({ key }) => key === "Done");
  const own = schedules.map((schedule) => ({ key: `schedule ${schedule.id}`, schedule }));
  return rows.toSpliced(done < 0 ? rows.length : done, 0, { key: "Scheduled", size: schedules.length }, ...own);
}

function RunLink({ run, isNested, isCurrent }: { run: Run; isNested: boolean; isCurrent: boolean }): ReactNode {
  const group = groupOf(run);
  const title = revealHidden(run.title);
  const isEdited = Object.keys(useSavedUnder(`${run.uuid}/edit/`)).length > 0;
  return (
    <a
      className={isNested ? "run-link nested" : "run-link"}
      href={hrefOf({ screen: "run", run: run.id })}
      aria-current={isCurrent ? "page" : undefined}
      title={title}
    >
      <StatusMark run={run} />
      <span className="row">
        <span className="grow clip">{title}</span>
        <EntrantBadge run={run} />
      </span>
      <small className="row dim">
        <span className="grow clip">
          {listedId(run, isNested)} · {describeStatusAndRunner(run)}
          {isEdited && " · unsaved edit"}
        </span>
        {run.status === "running" && (
          <span className="fixed">
            <Elapsed run={run} />
          </span>
        )}
        {group === "Done" && (
          <span className="fixed">
            <Ago at={run.ended_at ?? run.updated_at} />
          </span>
        )}
        {run.approvals[0]?.kind === "merge" && <Counts {...(run.approvals[0].changes ?? run.changes)} />}
      </small>
    </a>
  );
}
