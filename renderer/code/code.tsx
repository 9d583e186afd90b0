import { useMemo, useState, type ReactNode } from "react";
import { count, startOf } from "../../engine/contract/wording.ts";
import { CopyButton } from "../ui/copy.tsx";
import { VirtualList } from "../ui/virtual-list.tsx";
import { revealHidden } from "./characters.ts";
import { highlight, type Token } from "./highlight.ts";
import "./code.css";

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
  children: (row: Row) => ReactNode;
}

/** Lines in a box of limited height. */
export function LineBox<Row extends { key: string }>({ label, rows, children }: BoxProps<Row>): ReactNode {
  if (rows.length > MOST_DRAWN_LINES) {
    return (
      <VirtualList label={label} className="line-box tall" rows={rows} padding={6} estimate={() => LINE_HEIGHT}>
        {children}
      </VirtualList>
    );
  }
  return (
    <section className="line-box" aria-label={label} tabIndex={0}>
      {rows.map((row) => (
        <div key={row.key}>{children(row)}</div>
      ))}
    </section>
  );
}

/** Text of any length, exactly as it is. */
export function CodeBox({ label, text, language = "" }: { label: string; text: string; language?: string }): ReactNode {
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
      <LineBox label={label} rows={rows}>
        {(row) => (
          <div className="code-line">
            <CodeLine text={row.text} tokens={() => row.tokens} />
          </div>
        )}
      </LineBox>
      <CopyButton what={label.toLowerCase()} text={text} />
    </div>
  );
}
