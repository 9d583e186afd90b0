import { useMemo, useRef, useState, type ReactNode } from "react";
import { count, revealHidden, startOf } from "../../engine/contract/wording.ts";
import { CopyButton } from "../ui/copy.tsx";
import { VirtualList } from "../ui/virtual-list.tsx";
import { highlight, type Token } from "./highlight.ts";
import { MoreBelow } from "./more-below.tsx";

export const LINE_HEIGHT = 20;
const SHORT_LINE_CHARS = 2000;
const MOST_DRAWN_LINES = 100;

export function Tokens({ tokens }: { tokens: Token[] }): ReactNode {
  return tokens.map(({ text, className }, index) => (
    <span key={index} className={className || undefined}>
      {revealHidden(text)}
    </span>
  ));
}

/** One line of code. A minified one shows only its start until the user asks for the rest. */
export function CodeLine({ text, tokens }: { text: string; tokens: () => Token[] }): ReactNode {
  const [isWhole, setWhole] = useState(false);
  if (text.length <= SHORT_LINE_CHARS) return <Tokens tokens={tokens()} />;
  if (isWhole) return revealHidden(text);
  return (
    <>
      {revealHidden(startOf(text, SHORT_LINE_CHARS))}{" "}
      <button type="button" className="accent" onClick={() => setWhole(true)}>
        Show {count(text.length - SHORT_LINE_CHARS, "more character")}
      </button>
    </>
  );
}

interface BoxProps<Row> {
  label: string;
  rows: Row[];
  /** All the lines as one text, where their end is worth showing while it is out of sight. */
  text?: string;
  children: (row: Row) => ReactNode;
}

/** Lines in a box of limited height. */
export function LineBox<Row extends { key: string }>({ label, rows, text, children }: BoxProps<Row>): ReactNode {
  const box = useRef<HTMLElement>(null);
  const isTall = rows.length > MOST_DRAWN_LINES;
  return (
    <>
      {isTall ? (
        <VirtualList
          label={label}
          className="line-box tall"
          rows={rows}
          padding={6}
          estimate={() => LINE_HEIGHT}
          scroller={box}
        >
          {children}
        </VirtualList>
      ) : (
        <section ref={box} className="line-box" aria-label={label} tabIndex={0}>
          <div>
            {rows.map((row) => (
              <div key={row.key}>{children(row)}</div>
            ))}
          </div>
        </section>
      )}
      <MoreBelow key={String(isTall)} box={box} text={text} />
    </>
  );
}

interface CodeBoxProps {
  label: string;
  text: string;
  language?: string;
  /** For a text that is only the start. */
  readWhole?: () => Promise<string>;
}

/** Text of any length, exactly as it is. */
export function CodeBox({ label, text, language = "", readWhole }: CodeBoxProps): ReactNode {
  const rows = useMemo(() => {
    const lines = text.replace(/\r?\n$/, "").split(/\r?\n/);
    return highlight(lines, language).map((tokens, index) => ({
      key: String(index),
      text: lines[index] ?? "",
      tokens,
    }));
  }, [text, language]);
  return (
    <div className="code-frame">
      <LineBox label={label} rows={rows} text={readWhole ? undefined : text}>
        {(row) => (
          <div className="code-line">
            <CodeLine text={row.text} tokens={() => row.tokens} />
          </div>
        )}
      </LineBox>
      <CopyButton what={label.toLowerCase()} text={readWhole ?? text} />
    </div>
  );
}
