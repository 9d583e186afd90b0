import { useInfiniteQuery } from "@tanstack/react-query";
import { useMemo, type ReactNode } from "react";
import type { ToolDetails } from "../../engine/contract/events.ts";
import type { Output } from "../../engine/contract/operations.ts";
import type { CallRow } from "../../engine/contract/timeline/rows.ts";
import { withoutTerminalCodes } from "../../engine/contract/wording.ts";
import { CodeBox } from "../code/code.tsx";
import { PatchBox } from "../code/diff-line.tsx";
import { useWholeText } from "../connection/attachments.ts";
import { seam } from "../connection/bridge.ts";
import { useOperation } from "../connection/queries.ts";
import { Button } from "../ui/button.tsx";
import { Loaded } from "../ui/states.tsx";

export function CallDetails({ run, row }: { run: string; row: CallRow }): ReactNode {
  return (
    <>
      {row.detailsSeq && <StoredInput run={run} seq={row.detailsSeq} />}
      <CallOutput run={run} call={row.call} hasEnded={row.state !== "running"} />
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

  if (!hasEnded) return <small className="dim">The output appears when it ends.</small>;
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
