import { useId, useRef, useState, type KeyboardEvent, type ReactNode, type RefObject } from "react";
import { VirtualList, type ListHandle } from "../ui/virtual-list.tsx";
import { RowContent, type Changed } from "./row-content.tsx";
import { answerTo } from "./keys.ts";
import type { FileRow } from "./rows.ts";

const ROW_HEIGHT = 26;
const INDENT = 14;

interface FileListProps {
  label: string;
  rows: FileRow[];
  changed: Changed;
  /** The text that was searched for. */
  wanted?: string;
  isShown: (row: FileRow) => boolean;
  onActivate: (row: FileRow) => void;
  memory: string;
  scroller: RefObject<HTMLElement | null>;
}

/** It is one stop for the Tab key, and the arrows move within it. */
export function FileList({
  label,
  rows,
  changed,
  wanted,
  isShown,
  onActivate,
  memory,
  scroller,
}: FileListProps): ReactNode {
  const id = useId();
  const list = useRef<ListHandle>(null);
  const [activeKey, setActiveKey] = useState<string>();
  const active =
    [rows.findIndex(({ key }) => key === activeKey), rows.findIndex(isShown)].find((index) => index >= 0) ??
    rows.findIndex(({ type }) => type !== "note");

  function activate(row: FileRow | undefined): void {
    if (!row || row.type === "note") return;
    setActiveKey(row.key);
    onActivate(row);
  }

  function onKeyDown(event: KeyboardEvent): void {
    const answer = event.ctrlKey || event.metaKey || event.altKey ? undefined : answerTo(event.key, rows, active);
    if (answer === undefined) return;
    event.preventDefault();
    if (answer === "activate") return activate(rows[active]);
    setActiveKey(rows[answer]?.key);
    list.current?.reveal(answer);
  }

  const attributes = { role: "tree", "aria-activedescendant": active < 0 ? undefined : `${id}-${active}`, onKeyDown };
  return (
    <VirtualList
      ref={list}
      label={label}
      className="file-list"
      rows={rows}
      padding={4}
      estimate={() => ROW_HEIGHT}
      memory={memory}
      scroller={scroller}
      widget={{ active, attributes }}
    >
      {(row, index) => (
        // The tree has the focus, and takes the keys.
        // oxlint-disable-next-line jsx-a11y/click-events-have-key-events, jsx-a11y/interactive-supports-focus
        <div
          id={`${id}-${index}`}
          role="treeitem"
          className="file-row row"
          data-type={row.type}
          style={{ paddingLeft: 8 + (row.level - 1) * INDENT }}
          aria-level={row.level}
          aria-expanded={row.type === "entry" ? row.isOpen : undefined}
          aria-selected={isShown(row)}
          aria-disabled={row.type === "note" || undefined}
          data-active={index === active || undefined}
          onClick={() => activate(row)}
        >
          <RowContent row={row} changed={changed} wanted={wanted} />
        </div>
      )}
    </VirtualList>
  );
}
