import { ChevronDown, ChevronUp, Search, X } from "lucide-react";
import { useEffect, useEffectEvent, useRef, useState, type KeyboardEvent, type ReactNode } from "react";
import type { WatchTarget } from "../../engine/contract/service-operations.ts";
import { IconButton } from "../ui/button.tsx";
import { focusOnMount } from "../ui/keys.tsx";
import { connect } from "./connect.ts";
import { FONT, FONT_SIZE, openTerminal, type OpenTerminal } from "./terminal.ts";

// A terminal measures its cells once, and would measure the fallback's.
await document.fonts.load(`${FONT_SIZE}px ${FONT}`).catch(() => {});

export interface TerminalViewProps {
  /** Give the view a key that changes with it. */
  target: WatchTarget;
  /** The terminal takes the focus whenever this changes to a number above 0. */
  focusCount: number;
  isFinding: boolean;
  onFinding: (isFinding: boolean) => void;
  onSelection: (text: string) => void;
  onEnd: () => void;
}

export default function TerminalView({
  target,
  focusCount,
  isFinding,
  onFinding,
  onSelection,
  onEnd,
}: TerminalViewProps): ReactNode {
  const container = useRef<HTMLDivElement>(null);
  const open = useRef<OpenTerminal>(null);
  const show = useEffectEvent((element: HTMLElement, signal: AbortSignal) => {
    const opened = (open.current = openTerminal(element, {
      isOutput: "run" in target,
      onFind: () => onFinding(true),
      signal,
    }));
    opened.terminal.onSelectionChange(() => onSelection(opened.terminal.getSelection()));
    signal.addEventListener("abort", () => onSelection(""));
    void connect(opened, element, target, signal).then(() => signal.aborted || onEnd());
  });

  useEffect(() => {
    const controller = new AbortController();
    if (container.current) show(container.current, controller.signal);
    return () => controller.abort();
  }, []);
  useEffect(() => {
    if (focusCount > 0) open.current?.terminal.focus();
  }, [focusCount]);

  function closeFinder(): void {
    onFinding(false);
    open.current?.terminal.focus();
  }

  const find = (text: string, way: "older" | "newer" | "as typed"): boolean =>
    (way === "newer"
      ? open.current?.search.findNext(text)
      : open.current?.search.findPrevious(text, { incremental: way === "as typed" })) ?? false;

  return (
    <>
      {isFinding && <Finder find={find} onClose={closeFinder} />}
      <div className="terminal-view">
        <div ref={container} />
      </div>
    </>
  );
}

interface FinderProps {
  find: (text: string, way: "older" | "newer" | "as typed") => boolean;
  onClose: () => void;
}

/** It searches from the end, where the latest output is. */
function Finder({ find, onClose }: FinderProps): ReactNode {
  const [text, setText] = useState("");
  const [isFound, setFound] = useState(true);

  function onKeyDown(event: KeyboardEvent): void {
    if (event.key !== "Enter" && event.key !== "Escape") return;
    event.preventDefault();
    if (event.key === "Escape") onClose();
    else setFound(find(text, event.shiftKey ? "newer" : "older"));
  }

  return (
    <div className="finder row dim">
      <Search />
      <input
        ref={focusOnMount}
        className="grow"
        aria-label="Find in the terminal"
        placeholder="Find"
        value={text}
        onChange={({ target: { value } }) => {
          setText(value);
          setFound(find(value, "as typed"));
        }}
        onKeyDown={onKeyDown}
      />
      <output className="fixed">{text && !isFound && <small>No match</small>}</output>
      <IconButton icon={ChevronUp} label="Earlier match" onClick={() => find(text, "older")} />
      <IconButton icon={ChevronDown} label="Later match" onClick={() => find(text, "newer")} />
      <IconButton icon={X} label="Stop finding" onClick={onClose} />
    </div>
  );
}
