import { Columns2, FileSearch, Rows2 } from "lucide-react";
import { useEffect, useMemo, useRef, useState, type ReactNode } from "react";
import type { ChangedFile, Diff } from "../../engine/contract/operations.ts";
import { hasEnded, type Run } from "../../engine/contract/run.ts";
import { LINE_HEIGHT } from "../code/code.tsx";
import { DiffLineView } from "../code/diff-line.tsx";
import type { DiffLine } from "../code/patch.ts";
import { ThreadBox } from "../forge/thread-box.tsx";
import { isAbout, type Thread } from "../forge/threads.ts";
import { useCommand } from "../state/commands.ts";
import { useSaved } from "../state/saved.ts";
import { Button, IconButton } from "../ui/button.tsx";
import { useToggles } from "../ui/disclosure.tsx";
import { Counts } from "../ui/marks.tsx";
import { Picker } from "../ui/picker.tsx";
import { VirtualList, type ListHandle } from "../ui/virtual-list.tsx";
import { ChangeActions } from "./change-actions.tsx";
import { CommentBox } from "./comment-box.tsx";
import { keyOf, placeOf, useComments } from "./comments.ts";
import { bodyRows, type DiffRow } from "./diff-rows.ts";
import { FileHeading } from "./file-heading.tsx";
import { versionOf } from "./file-marks.ts";
import { HunkBar } from "./hunk-bar.tsx";
import { ImagePair, IMAGES_HEIGHT } from "./image-pair.tsx";
import { ReviewSummary } from "./review-summary.tsx";
import { useFileBodies } from "./use-file-bodies.ts";
import { FindingBox } from "./verdict.tsx";

/** A file that is only scrolled past is never fetched. */
const LOAD_DELAY_MS = 30;
const RETRY_MS = 5000;
const ROW_HEIGHTS: Partial<Record<DiffRow["type"], number>> = { file: 36, bar: 28, images: IMAGES_HEIGHT };
const NOTHING_VIEWED: Record<string, string> = {};
const isHeading = (row: DiffRow): boolean => row.type === "file";

interface DiffViewProps {
  run: Run;
  diff: Diff;
  range: ReactNode;
  /** The forge's comments on files. */
  threads: Thread[];
}

export function DiffView({ run, diff, range, threads }: DiffViewProps): ReactNode {
  const list = useRef<ListHandle>(null);
  const [isSplit, setSplit] = useSaved("split-diff", false);
  // By path, the content that was viewed: a file that changes again is no longer viewed.
  const [viewed, setViewed] = useSaved(`${run.uuid}/viewed`, NOTHING_VIEWED);
  const [flipped, flip] = useToggles();
  const [isPicking, setPicking] = useState(false);
  const [focusedComment, setFocusedComment] = useState<string>();
  const comments = useComments(run);
  const { review } = run;
  const { bodyOf, load, contextOf, expand } = useFileBodies(diff);

  const isFromBase = diff.from === run.base_commit;
  const isToHead = run.approvals[0]?.kind !== "trust" || isFromBase;
  const isViewed = (file: ChangedFile): boolean => viewed[file.path] === versionOf(file);
  const rows = useMemo(
    () =>
      diff.files.flatMap((file): DiffRow[] => {
        const heading: DiffRow = { key: file.path, file, type: "file" };
        if (isFoldedAtFirst(file, viewed) !== flipped.has(file.path)) return [heading];
        return [
          heading,
          ...bodyRows(
            file,
            bodyOf(file),
            contextOf(file),
            isSplit && file.status !== "added" && file.status !== "deleted",
            {
              comments: comments.all.filter(({ path }) => path === file.path),
              findings: review?.findings.filter(({ path }) => path === file.path) ?? [],
              isReviewCurrent: review?.commit === diff.to,
              threads: threads.filter((thread) => isAbout(thread, file)),
              sides: { old: isFromBase, new: isToHead },
            },
          ),
        ];
      }),
    [diff, viewed, flipped, bodyOf, contextOf, isSplit, comments.all, review, threads, isFromBase, isToHead],
  );

  const reveal = (file: ChangedFile): void => list.current?.reveal(rows.findIndex((row) => row.file === file));
  const layoutLabel = isSplit ? "Show a unified diff" : "Show a split diff";
  useCommand("jump_to_file", "Jump to a changed file", () => setPicking(true));
  useCommand("diff_layout", layoutLabel, () => setSplit(!isSplit));

  function toggleViewed(file: ChangedFile): void {
    setViewed((latest) => ({ ...latest, [file.path]: isViewed(file) ? "" : versionOf(file) }));
    if (flipped.has(file.path)) flip(file.path);
    reveal(file);
  }

  function jumpTo(file: ChangedFile): void {
    if (isFoldedAtFirst(file, viewed) !== flipped.has(file.path)) flip(file.path);
    list.current?.jumpTo(file.path);
  }

  function startComment(file: ChangedFile, line: DiffLine): void {
    const place = placeOf(file.path, line);
    if (!comments.all.some((comment) => keyOf(comment) === keyOf(place))) comments.put({ ...place, text: "" });
    setFocusedComment(keyOf(place));
  }

  function draw(row: DiffRow, index: number): ReactNode {
    const { file } = row;
    const onComment = hasEnded(run) ? undefined : (line: DiffLine): void => startComment(file, line);
    switch (row.type) {
      case "file":
        return (
          <FileHeading
            file={file}
            isOpen={rows[index + 1]?.file === file}
            isViewed={isViewed(file)}
            findings={review?.findings.filter(({ path }) => path === file.path).length ?? 0}
            comments={
              comments.written.filter(({ path }) => path === file.path).length +
              threads.filter((thread) => isAbout(thread, file)).length
            }
            onToggle={() => {
              flip(file.path);
              reveal(file);
            }}
            onViewed={() => toggleViewed(file)}
            actions={<ChangeActions run={run} diff={diff} file={file} />}
          />
        );
      case "unloaded":
        return <Unloaded file={file} height={estimate(row)} load={load} />;
      case "failed":
        return <Failed file={file} message={row.text} load={load} />;
      case "remark":
        return <p className="remark dim">{row.text}</p>;
      case "images":
        return <ImagePair diff={diff} file={file} />;
      case "bar":
        return (
          <HunkBar gap={row.gap} expand={(expansion) => expand(file, expansion)}>
            {row.line !== undefined && <ChangeActions run={run} diff={diff} file={file} line={row.line} />}
          </HunkBar>
        );
      case "line":
        return <DiffLineView line={row.line} onComment={onComment} />;
      case "pair":
        return (
          <div className="pair">
            <DiffLineView line={row.left} side="old" onComment={onComment} />
            <DiffLineView line={row.right} side="new" onComment={onComment} />
          </div>
        );
      case "finding":
        return <FindingBox text={row.text} place={row.place} />;
      case "thread":
        return <ThreadBox run={run} thread={row.thread} isInPlace={row.isInPlace} />;
      case "comment":
        return (
          <CommentBox
            {...row}
            key={row.key}
            comments={comments}
            isEditing={focusedComment === row.key}
            onEdit={() => setFocusedComment(row.key)}
            onEdited={() => setFocusedComment((key) => (key === row.key ? undefined : key))}
          />
        );
    }
  }

  return (
    <>
      <div className="toolbar row">
        <small className="grow dim clip">
          {diff.files.filter(isViewed).length} of {diff.files.length} viewed
        </small>
        {range}
        <IconButton icon={FileSearch} label="Jump to a file" onClick={() => setPicking(true)} />
        <IconButton icon={isSplit ? Rows2 : Columns2} label={layoutLabel} onClick={() => setSplit(!isSplit)} />
      </div>
      {review && <ReviewSummary key={review.round} review={review} diff={diff} />}
      <VirtualList
        ref={list}
        label="Diff of the run"
        className="diff"
        rows={rows}
        estimate={estimate}
        isHeading={isHeading}
        keepsPlace
      >
        {draw}
      </VirtualList>
      {isPicking && (
        <Picker
          title="Jump to a file"
          placeholder="Find a changed file"
          picks={diff.files.map((file) => ({
            id: file.path,
            label: file.path,
            detail: <Counts {...file} />,
            run: () => jumpTo(file),
          }))}
          onClose={() => setPicking(false)}
        />
      )}
    </>
  );
}

function estimate({ type, file }: DiffRow): number {
  if (type === "unloaded") return Math.min(Math.max(file.additions + file.deletions, 2), 200) * LINE_HEIGHT;
  return ROW_HEIGHTS[type] ?? LINE_HEIGHT;
}

function isFoldedAtFirst(file: ChangedFile, viewed: Record<string, string>): boolean {
  return file.generated === true || viewed[file.path] === versionOf(file);
}

interface LoaderProps {
  file: ChangedFile;
  load: (file: ChangedFile) => void;
}

function Unloaded({ file, height, load }: LoaderProps & { height: number }): ReactNode {
  useEffect(() => {
    const timer = setTimeout(() => load(file), LOAD_DELAY_MS);
    return () => clearTimeout(timer);
  }, [file, load]);
  return (
    <p className="remark loading dim" style={{ height }}>
      Loading…
    </p>
  );
}

function Failed({ file, message, load }: LoaderProps & { message: string }): ReactNode {
  useEffect(() => {
    const timer = setInterval(() => load(file), RETRY_MS);
    return () => clearInterval(timer);
  }, [file, load]);
  return (
    <div className="remark row">
      <p className="grow bad verbatim">{message}</p>
      <Button onClick={() => load(file)}>Try again</Button>
    </div>
  );
}
