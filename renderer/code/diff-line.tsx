import { Plus } from "lucide-react";
import { useMemo, type ReactNode } from "react";
import { count } from "../../engine/contract/wording.ts";
import { CodeBox, CodeLine, LineBox } from "./code.tsx";
import { endingOf, readPatch, type DiffLine, type FilePatch } from "./patch.ts";

const SIGNS = { context: " ", added: "+", removed: "−" };

interface DiffLineProps {
  line: DiffLine | undefined;
  /** In a split view, whose number to show. */
  side?: "old" | "new";
  onComment?: (line: DiffLine) => void;
}

export function DiffLineView({ line, side, onComment }: DiffLineProps): ReactNode {
  if (!line) return <div className="diff-line absent" />;
  const number = side === "old" ? line.oldNumber : (line.newNumber ?? line.oldNumber);
  const label = `Comment on ${line.kind === "removed" ? "removed " : side === "old" ? "old " : ""}line ${number}`;
  const ending = endingOf(line);
  return (
    <div className={`diff-line ${line.kind}`}>
      {onComment ? (
        <button type="button" className="gutter" aria-label={label} onClick={() => onComment(line)}>
          <Plus />
          {number}
        </button>
      ) : (
        <span className="gutter">{number}</span>
      )}
      <span className="diff-sign">{SIGNS[line.kind]}</span>
      <span className="text">
        <CodeLine text={line.text} tokens={line.tokens} />
        {ending && <span className="ending dim">{ending}</span>}
      </span>
    </div>
  );
}

export function SkippedLines({ lines }: { lines: number }): ReactNode {
  return <div className="skipped dim">{count(lines, "unchanged line")}</div>;
}

/** The edits of one tool call. */
export function PatchBox({ patch }: { patch: string }): ReactNode {
  const rows = useMemo(() => {
    try {
      return readPatch(patch)
        .flatMap(drawFile)
        .map((node, index) => ({ key: String(index), node }));
    } catch {
      return [];
    }
  }, [patch]);
  // A patch that can't be parsed must still be seen before it is allowed.
  if (rows.length === 0) return <CodeBox label="Diff" text={patch} language="diff" />;
  return (
    <div className="code-frame patch">
      <LineBox label="Diff" rows={rows}>
        {({ node }) => node}
      </LineBox>
    </div>
  );
}

function drawFile({ path, hunks }: FilePatch): ReactNode[] {
  const lines = hunks.flatMap((hunk, index) => [
    ...(index > 0 ? [<SkippedLines key="skipped" lines={hunk.skipped} />] : []),
    ...hunk.lines.map((line) => <DiffLineView key="line" line={line} />),
  ]);
  return [
    <div key="path" className="code-line dim">
      {path}
    </div>,
    ...lines,
  ];
}
