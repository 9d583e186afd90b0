import { CircleDashed, FlaskConical, ScrollText, Search } from "lucide-react";
import { useMemo, useState, type ReactNode } from "react";
import type { TraceEntry } from "../../engine/contract/operations.ts";
import type { Run } from "../../engine/contract/run.ts";
import { capitalized, count } from "../../engine/contract/wording.ts";
import { useOperation } from "../connection/queries.ts";
import { CallOutput } from "../timeline/call-details.tsx";
import { Disclosure, useToggles } from "../ui/disclosure.tsx";
import { Duration, ResultMark } from "../ui/marks.tsx";
import { matches } from "../ui/search.ts";
import { Empty, Loaded } from "../ui/states.tsx";
import { VirtualList } from "../ui/virtual-list.tsx";
import { useSettledSeq } from "./use-settled-seq.ts";

const clock = new Intl.DateTimeFormat(undefined, { timeStyle: "medium", hourCycle: "h23" });

export function TraceTab({ run }: { run: Run }): ReactNode {
  const query = useOperation("trace", { run: run.id }, { version: useSettledSeq(run) });
  return (
    <Loaded query={query} what="the trace">
      {(entries) =>
        entries.length > 0 ? (
          <Trace run={run.id} entries={entries} />
        ) : (
          <Empty icon={ScrollText} title="No calls yet">
            Every tool call, check and setup command is listed here, with its complete output.
          </Empty>
        )
      }
    </Loaded>
  );
}

function Trace({ run, entries }: { run: string; entries: TraceEntry[] }): ReactNode {
  const [filter, setFilter] = useState("");
  const [opened, toggle] = useToggles();
  const rows = useMemo(
    () =>
      entries
        .filter(({ call, source, title, is_error }) =>
          matches(`${call} ${source} ${title} ${is_error ? "failed" : ""}`, filter),
        )
        .map((entry) => ({ key: entry.call, ...entry })),
    [entries, filter],
  );
  return (
    <>
      <label className="toolbar row dim">
        <Search />
        <input
          className="grow"
          type="search"
          aria-label="Filter the trace"
          placeholder="Filter by name, or type “failed”"
          value={filter}
          onChange={(event) => setFilter(event.target.value)}
        />
        <small className="fixed">{count(rows.length, "call")}</small>
      </label>
      <VirtualList label="Calls" className="trace" rows={rows} estimate={() => 26} padding={8}>
        {({ call, at, source, title, is_error, is_expected, duration_ms }) => (
          <Disclosure
            icon={
              is_expected ? (
                <FlaskConical aria-label="Fails, as expected" />
              ) : is_error === null ? (
                <CircleDashed aria-label="Not ended" />
              ) : (
                <ResultMark passed={!is_error} />
              )
            }
            summary={
              source === "tool" ? (
                title
              ) : (
                <>
                  {source === "trial" ? "On the base" : capitalized(source)} <code>{title}</code>
                </>
              )
            }
            aside={
              <>
                <Duration ms={duration_ms} />
                <time className="mono fixed" dateTime={at}>
                  {clock.format(new Date(at))}
                </time>
              </>
            }
            open={opened.has(call)}
            onToggle={() => toggle(call)}
          >
            <CallOutput run={run} call={call} hasEnded={is_error !== null} />
          </Disclosure>
        )}
      </VirtualList>
    </>
  );
}
