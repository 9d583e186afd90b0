import { useMemo, type ReactNode } from "react";
import { VirtualList } from "../ui/virtual-list.tsx";
import { CodeLine, LINE_HEIGHT } from "./code.tsx";
import { linesOfFile } from "./highlight.ts";

const LINES_ABOVE = 8;

interface FileTextProps {
  path: string;
  text: string;
  /** Is marked, and in view at first. */
  line?: number;
  /** As for `VirtualList`. */
  memory?: string;
  openInEditor?: (line: number) => void;
}

/** A whole file, with line numbers. */
export function FileText({ path, text, line = 0, memory, openInEditor }: FileTextProps): ReactNode {
  const { lines, tokensAt } = useMemo(() => linesOfFile(path, text), [path, text]);
  const rows = useMemo(() => lines.map((_text, index) => ({ key: String(index + 1) })), [lines]);
  const top = Math.min(line, rows.length) - LINES_ABOVE;
  const startAt = top > 1 ? String(top) : undefined;
  return (
    <VirtualList label={path} rows={rows} padding={6} estimate={() => LINE_HEIGHT} startAt={startAt} memory={memory}>
      {({ key }, index) => (
        <div className="file-line" aria-current={index + 1 === line ? "location" : undefined}>
          {openInEditor ? (
            <button
              type="button"
              className="dim"
              aria-label={`Open in editor at line ${key}`}
              title={`Open in editor at line ${key}`}
              onClick={() => openInEditor(index + 1)}
            >
              {key}
            </button>
          ) : (
            <span className="dim">{key}</span>
          )}
          <span className="code-line">
            <CodeLine text={lines[index] ?? ""} tokens={() => tokensAt(index)} />
          </span>
        </div>
      )}
    </VirtualList>
  );
}
