import { FileText, RefreshCw, Search, SearchX } from "lucide-react";
import { useMemo, useRef, type ComponentProps, type ReactNode } from "react";
import { flushSync } from "react-dom";
import { FILE_LIMITS } from "../../engine/contract/file-operations.ts";
import type { Run } from "../../engine/contract/run.ts";
import { refreshProject, useOperation } from "../connection/queries.ts";
import { useDiff } from "../review/use-diff.ts";
import { useSaved } from "../state/saved.ts";
import { IconButton } from "../ui/button.tsx";
import { Empty, Failure, Loaded, Loading } from "../ui/states.tsx";
import { FileList } from "./file-list.tsx";
import { FilePane, type OpenFile } from "./file-pane.tsx";
import { changedOf } from "./row-content.tsx";
import { parentsOf, searchRows, treeRows, type FileRow } from "./rows.ts";
import { rereadFiles, useFolders, useFollowEdits, useTyped } from "./use-files.ts";

interface Place {
  /** The folders that are open. */
  open: string[];
  query: string;
  file?: OpenFile;
}

const START: Place = { open: [], query: "" };

type ListProps = Pick<ComponentProps<typeof FileList>, "changed" | "onActivate" | "scroller"> & {
  run: Run;
  file?: OpenFile;
};

/** A run's files. Where there is no room for both, the open file covers the list. */
export function FilesTab({ run }: { run: Run }): ReactNode {
  const [{ open, query, file }, setPlace] = useSaved(`${run.uuid}/files`, START);
  const change = (to: Partial<Place>): void => setPlace((latest) => ({ ...latest, ...to }));
  const wanted = useTyped(query);
  const diff = useDiff(run, "base").data;
  const changed = useMemo(() => changedOf(diff?.files ?? []), [diff]);
  const scroller = useRef<HTMLElement>(null);
  const pane = useRef<HTMLDivElement>(null);
  useFollowEdits(run);

  function onActivate(row: FileRow): void {
    if (row.type === "note") return;
    const { path } = row;
    if (row.type === "entry" && row.kind === "folder")
      return change({ open: row.isOpen ? open.filter((other) => other !== path) : [...open, path] });
    const line = row.type === "match" ? row.line : undefined;
    flushSync(() =>
      change({ file: { path, line, at: Date.now() }, open: [...new Set([...open, ...parentsOf(path)])] }),
    );
    if (!scroller.current?.checkVisibility({ visibilityProperty: true })) pane.current?.focus();
  }

  function closeFile(): void {
    flushSync(() => change({ file: undefined }));
    scroller.current?.focus();
  }

  function refresh(): void {
    rereadFiles();
    void refreshProject();
  }

  const list = { run, file, changed, onActivate, scroller };
  return (
    <div className="files pane">
      <div className="file-finder pane">
        <div className="toolbar row dim">
          <Search />
          <input
            className="grow"
            type="search"
            aria-label="Search the files"
            placeholder="Search names and contents"
            maxLength={FILE_LIMITS.searchChars}
            value={query}
            onChange={(event) => change({ query: event.target.value })}
            onKeyDown={(event) => {
              // A list that is about to be replaced would lose the focus with it.
              if ((event.key !== "ArrowDown" && event.key !== "Enter") || wanted !== query) return;
              event.preventDefault();
              scroller.current?.focus();
            }}
          />
          <IconButton icon={RefreshCw} label="Read the files again" onClick={refresh} />
        </div>
        {wanted ? <Found {...list} wanted={wanted} /> : <Tree {...list} open={open} />}
      </div>
      {file ? (
        <FilePane key={file.at} ref={pane} run={run} file={file} onClose={closeFile} />
      ) : (
        <Empty icon={FileText} title="No file is open">
          Choose one to read it as {run.id} has it.
        </Empty>
      )}
    </div>
  );
}

function Tree({ run, file, open, ...list }: ListProps & { open: string[] }): ReactNode {
  const folders = useFolders(run, open);
  const top = folders.get("");
  if (!top) return <Loading what="the files" />;
  if (top instanceof Error) return <Failure what="the files" message={top.message} retry={rereadFiles} />;
  const rows = treeRows(folders, open);
  return (
    <FileList
      {...list}
      label="Files"
      rows={rows}
      isShown={({ key }) => key === file?.path}
      memory={`tree ${run.uuid}`}
    />
  );
}

function Found({ run, file, wanted, ...list }: ListProps & { wanted: string }): ReactNode {
  const names = useOperation("files", { run: run.id, query: wanted.trim() });
  const search = useOperation("search", { run: run.id, text: wanted });
  const isShown = (row: FileRow): boolean =>
    row.type !== "note" && row.path === file?.path && (row.type === "match" ? row.line : undefined) === file.line;
  return (
    <Loaded query={names} what="what was found">
      {(paths) => (
        <Loaded query={search} what="what was found">
          {(found) =>
            paths.length > 0 || found.matches.length > 0 ? (
              <FileList
                {...list}
                key={wanted}
                label="Found"
                rows={searchRows(paths, found)}
                wanted={wanted}
                isShown={isShown}
                memory={`found ${run.uuid} ${wanted}`}
              />
            ) : (
              <Empty icon={SearchX} title="Nothing found">
                No file has that name or text. Ignored files aren't searched.
              </Empty>
            )
          }
        </Loaded>
      )}
    </Loaded>
  );
}
