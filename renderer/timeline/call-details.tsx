import { useInfiniteQuery, useQuery } from "@tanstack/react-query";
import { useMemo, type ReactNode } from "react";
import type { ToolDetails } from "../../engine/contract/events.ts";
import type { Output } from "../../engine/contract/operations.ts";
import type { CallRow } from "../../engine/contract/timeline/rows.ts";
import { revealHidden, withoutTerminalCodes } from "../../engine/contract/wording.ts";
import { CodeBox } from "../code/code.tsx";
import { PatchBox } from "../code/diff-line.tsx";
import { useWholeText } from "../connection/attachments.ts";
import { seam } from "../connection/bridge.ts";
import { useOperation } from "../connection/queries.ts";
import { Button } from "../ui/button.tsx";
import { Loaded } from "../ui/states.tsx";

const LIVE_MS = 400;
const LIVE_LINES = 5;

export function CallDetails({ run, row }: { run: string; row: CallRow }): ReactNode {
  return (
    <>
      {row.detailsSeq && <StoredInput run={run} seq={row.detailsSeq} />}
      <CallOutput run={run} call={row.call} hasEnded={row.state !== "running"} />
      {row.exitCode !== undefined && <small className="dim">Exit code {row.exitCode}</small>}
    </>
  );
}

function StoredInput({ run, seq }: { run: string; seq: number }): ReactNode {
  const query = useOperation("events", { run, after: seq - 1, limit: 1 }, { version: seq });
  const event = query.data?.[0]?.event;
  return (
    <Loaded query={query} what="the input">
      {() =>
        (event?.type === "tool_called" || event?.type === "tool_updated") && <ToolInput run={run} details={event} />
      }
    </Loaded>
  );
}

/** Exactly what a tool does or would do: its command and its diff, or else its raw input. */
export function ToolInput({ run, details }: { run: string; details: Partial<ToolDetails> }): ReactNode {
  const { command, patch, input, paths = [] } = details;
  if (command || patch) {
    return (
      <>
        {command && <WholeText run={run} label="Command" text={command} file={details.command_file} language="bash" />}
        {patch && <WholePatch run={run} patch={patch} file={details.patch_file} />}
      </>
    );
  }
  const json = JSON.stringify(input ?? {}, null, 2);
  if (json !== "{}") return <WholeText run={run} label="Input" text={json} file={details.input_file} language="json" />;
  return paths.length > 0 && <CodeBox label="Paths" text={paths.join("\n")} />;
}

interface WholeTextProps {
  run: string;
  label: string;
  text: string;
  file: string | undefined;
  language?: string;
}

export function WholeText({ run, label, text, file, language }: WholeTextProps): ReactNode {
  return (
    <Loaded query={useWholeText(run, text, file)} what={`the ${label.toLowerCase()}`}>
      {(whole) => <CodeBox label={label} text={whole} language={language} />}
    </Loaded>
  );
}

function WholePatch({ run, patch, file }: { run: string; patch: string; file: string | undefined }): ReactNode {
  return (
    <Loaded query={useWholeText(run, patch, file)} what="the diff">
      {(whole) => <PatchBox patch={whole} />}
    </Loaded>
  );
}

export function CallOutput({ run, call, hasEnded }: { run: string; call: string; hasEnded: boolean }): ReactNode {
  const { data, error, hasNextPage, isFetching, fetchNextPage } = useInfiniteQuery({
    queryKey: ["output", run, call],
    queryFn: ({ pageParam: offset }) => seam.call("output", { run, call, offset }),
    initialPageParam: 0,
    getNextPageParam: (page) => page.next,
    enabled: hasEnded,
    staleTime: Infinity,
  });
  const text = useMemo(() => withoutTerminalCodes(data?.pages.map((page) => page.text).join("") ?? ""), [data]);
  const lastPage = data?.pages.at(-1);

  if (!hasEnded) return <OutputSoFar run={run} call={call} />;
  if (!lastPage) return <small className="dim">{error?.message ?? "Loading the output…"}</small>;
  if (!text) return <small className="dim">No output.</small>;
  return (
    <>
      <CodeBox label="Output" text={text} readWhole={hasNextPage ? () => wholeOutput(run, call) : undefined} />
      {error && <small className="bad">{error.message}</small>}
      {hasNextPage && (
        <Button look="quiet" busy={isFetching} onClick={() => void fetchNextPage()}>
          Load more ({megabytes(lastPage.next ?? 0)} of {megabytes(lastPage.total_bytes)} MiB shown)
        </Button>
      )}
    </>
  );
}

/** Output is no event, so the end of it is read again while its call runs. */
function useTail(run: string, call: string): string {
  const { data = "" } = useQuery({
    queryKey: ["tail", run, call],
    // There is no trace until there is output.
    queryFn: () =>
      seam.call("output", { run, call, tail: true }).then(
        ({ text }) => text,
        () => "",
      ),
    refetchInterval: LIVE_MS,
    gcTime: 0,
  });
  // A progress bar draws its line again and again.
  return withoutTerminalCodes(data.replace(/^.*\r(?!\n|$)/gm, "")).trimEnd();
}

function OutputSoFar({ run, call }: { run: string; call: string }): ReactNode {
  const text = useTail(run, call);
  return text ? <CodeBox label="Output so far" text={text} /> : <small className="dim">No output yet.</small>;
}

/** The last few lines of a command that is running. */
export function LiveOutput({ run, call }: { run: string; call: string }): ReactNode {
  const text = useTail(run, call);
  return text && <pre className="live-output dim">{revealHidden(text.split("\n").slice(-LIVE_LINES).join("\n"))}</pre>;
}

async function wholeOutput(run: string, call: string): Promise<string> {
  let text = "";
  for (let offset: number | null = 0; offset !== null;) {
    const page: Output<"output"> = await seam.call("output", { run, call, offset });
    text += page.text;
    offset = page.next;
  }
  return withoutTerminalCodes(text);
}

function megabytes(bytes: number): string {
  return (bytes / 2 ** 20).toFixed(1);
}
