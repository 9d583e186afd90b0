import { useState, type KeyboardEvent, type RefObject } from "react";
import { flushSync } from "react-dom";
import type { Input } from "../../engine/contract/operations.ts";
import { seam } from "../connection/bridge.ts";
import { useOperation } from "../connection/queries.ts";
import { meantPath, mentionAt, withPath, type Mention } from "./mentions.ts";

const MOST_SHOWN = 8;

/** Whose files the agent will have. */
export type FileSource = Omit<Input<"files">, "query">;

interface Mentions {
  /** Empty unless an `@word` is being typed. */
  paths: string[];
  /** The one that Enter takes, if any. Tab takes it too, or else the first. */
  highlighted: string | undefined;
  onTyped: () => void;
  onCaretMoved: () => void;
  dismiss: () => void;
  choose: (path: string) => void;
  /** Prevents the default of the keys that it takes. */
  onKeyDown: (event: KeyboardEvent) => void;
}

/**
 * Completes `@` with files.
 *
 * @param onEnter What Enter does in the field, if not a new line. It waits until the list is known.
 */
export function useMentions(
  field: RefObject<HTMLTextAreaElement | null>,
  text: string,
  setText: (text: string) => void,
  source: FileSource,
  onEnter?: () => void,
): Mentions {
  const [begun, setMention] = useState<Mention>();
  // The text also changes with no key, as when it is sent.
  const mention = begun && text.startsWith(`@${begun.query}`, begun.start - 1) ? begun : undefined;
  const [pointed, setPointed] = useState<string>();
  const input = { ...source, query: mention?.query ?? "" };
  const files = useOperation("files", input, { enabled: mention !== undefined });
  const isCurrent = !files.isFetching && !files.isPlaceholderData;
  const paths = mention ? (files.data ?? []).slice(0, MOST_SHOWN) : [];
  const highlighted = paths.find((path) => path === pointed) ?? (isCurrent ? meantPath(input.query, paths) : undefined);
  const atCaret = (): Mention | undefined => mentionAt(field.current?.value ?? "", field.current?.selectionStart ?? 0);

  function show(next: Mention | undefined): void {
    setMention(next);
    setPointed(undefined);
  }

  function choose(path: string): void {
    if (!field.current || !mention) return;
    const next = withPath(field.current.value, mention, path);
    flushSync(() => setText(next.text));
    field.current.setSelectionRange(next.caret, next.caret);
    show(undefined);
  }

  /** The list on the screen is for fewer letters. */
  async function chooseWhenKnown(key: string): Promise<void> {
    const typed = field.current?.value;
    const found = await seam.call("files", input).catch(() => []);
    if (field.current?.value !== typed) return;
    const path = meantPath(input.query, found) ?? (key === "Tab" ? found[0] : undefined);
    if (path) choose(path);
    else if (key === "Enter") onEnter?.();
  }

  function onKeyDown(event: KeyboardEvent): void {
    const { key, ctrlKey, metaKey, shiftKey, altKey } = event;
    if (!mention || ctrlKey || metaKey || shiftKey || altKey) return;
    const index = paths.indexOf(highlighted ?? "");
    const taken = key === "Tab" ? (highlighted ?? (isCurrent && paths[0])) : key === "Enter" && highlighted;
    if (taken) choose(taken);
    else if (!isCurrent && (key === "Tab" || (key === "Enter" && onEnter))) void chooseWhenKnown(key);
    else if (paths.length === 0) return;
    else if (key === "ArrowDown") setPointed(paths[(index + 1) % paths.length]);
    else if (key === "ArrowUp") setPointed(paths.at(Math.max(index, 0) - 1));
    else if (key === "Escape") show(undefined);
    else return;
    event.preventDefault();
  }

  function onCaretMoved(): void {
    if (mention && atCaret()?.query !== mention.query) show(undefined);
  }

  return {
    paths,
    highlighted,
    onTyped: () => show(atCaret()),
    onCaretMoved,
    dismiss: () => show(undefined),
    choose,
    onKeyDown,
  };
}
