import { useState, type KeyboardEvent, type RefObject } from "react";
import { flushSync } from "react-dom";
import { useOperation } from "../connection/queries.ts";

const MENTION = /(?:^|[\s(])@([^\s@]{0,200})$/;
const MOST_SHOWN = 8;

interface Mentions {
  /** Empty unless the caret ends an `@word`. */
  paths: string[];
  highlighted: number;
  /** Call whenever the text or the caret changes. */
  track: () => void;
  dismiss: () => void;
  choose: (path: string) => void;
  /** Prevents the default of the keys that it takes. */
  onKeyDown: (event: KeyboardEvent) => void;
}

/** Completes `@` with the project's files. */
export function useMentions(field: RefObject<HTMLTextAreaElement | null>, setText: (text: string) => void): Mentions {
  const [query, setQuery] = useState<string>();
  const [dismissed, setDismissed] = useState(false);
  const [highlighted, setHighlighted] = useState(0);
  const isOpen = query !== undefined && !dismissed;
  const { data = [] } = useOperation("files", { query: query ?? "" }, { enabled: isOpen });
  const paths = isOpen ? data.slice(0, MOST_SHOWN) : [];

  function track(): void {
    const caret = field.current?.selectionStart ?? 0;
    const next = MENTION.exec(field.current?.value.slice(Math.max(0, caret - 255), caret) ?? "")?.[1];
    if (next === query) return;
    setQuery(next);
    setHighlighted(0);
    setDismissed(false);
  }

  function choose(path: string): void {
    if (!field.current || query === undefined) return;
    const { value, selectionStart: caret } = field.current;
    const start = `${value.slice(0, caret - query.length)}${path} `;
    flushSync(() => setText(start + value.slice(caret)));
    field.current.setSelectionRange(start.length, start.length);
    setQuery(undefined);
  }

  function onKeyDown(event: KeyboardEvent): void {
    const path = paths[highlighted];
    if (!path || event.ctrlKey || event.metaKey) return;
    if (event.key === "ArrowDown") setHighlighted((highlighted + 1) % paths.length);
    else if (event.key === "ArrowUp") setHighlighted((highlighted + paths.length - 1) % paths.length);
    else if (event.key === "Enter" || event.key === "Tab") choose(path);
    else if (event.key === "Escape") setDismissed(true);
    else return;
    event.preventDefault();
  }

  return { paths, highlighted, track, dismiss: () => setDismissed(true), choose, onKeyDown };
}
