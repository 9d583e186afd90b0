import { defaultRangeExtractor, useVirtualizer, type Range } from "@tanstack/react-virtual";
import {
  useCallback,
  useImperativeHandle,
  useLayoutEffect,
  useRef,
  useState,
  type HTMLAttributes,
  type KeyboardEvent,
  type ReactNode,
  type Ref,
  type RefObject,
  type UIEvent,
} from "react";

export interface ListHandle {
  /** Brings a row into view, if it isn't. */
  reveal(index: number): void;
  /** Puts a row at the top, even the last, and holds it there while the rows around it load. */
  jumpTo(key: string): void;
}

interface VirtualListProps<Row> {
  label: string;
  rows: readonly Row[];
  /** A row's height in pixels until it is measured. */
  estimate: (row: Row) => number;
  children: (row: Row, index: number) => ReactNode;
  /** Such a row stays at the top until the next one reaches it. */
  isHeading?: (row: Row) => boolean;
  /** Whether the row at the top stays there when rows above it come and go. */
  keepsPlace?: boolean;
  /** The key of the row to begin at. */
  startAt?: string;
  /** A list of this name begins where the last one was left, for as long as the page lives. */
  memory?: string;
  /** Makes the list one widget, such as a tree. Its active row stays in the DOM, for assistive technology. */
  widget?: { active: number; attributes: HTMLAttributes<HTMLElement> };
  className?: string;
  padding?: number;
  scroller?: RefObject<HTMLElement | null>;
  ref?: Ref<ListHandle>;
}

/** By the name of a list, the key of the row that was at its top. */
const places = new Map<string, string>();

/** A scrolling region that keeps only the visible rows in the DOM. */
export function VirtualList<Row extends { key: string | number }>(props: VirtualListProps<Row>): ReactNode {
  const { label, rows, estimate, children, isHeading, keepsPlace, className = "", padding = 0, ref } = props;
  const { startAt, memory, widget } = props;
  const active = widget?.active ?? -1;
  const ownScroller = useRef<HTMLElement>(null);
  const scroller = props.scroller ?? ownScroller;

  const [jump, setJump] = useState<{ key?: string; room: number }>({
    key: (memory && places.get(memory)) || startAt,
    room: padding,
  });
  const [isScrolled, setScrolled] = useState(false);

  const headingAbove = useCallback(
    (start: number): number => (isHeading ? rows.findLastIndex((row, index) => index <= start && isHeading(row)) : -1),
    [rows, isHeading],
  );
  // The rule guards against React Compiler's memoizing, and the build has no compiler.
  // oxlint-disable-next-line react/incompatible-library
  const virtualizer = useVirtualizer({
    count: rows.length,
    getScrollElement: () => scroller.current,
    estimateSize: (index) => estimate(rows[index] as Row),
    getItemKey: useCallback((index: number) => rows[index]?.key ?? index, [rows]),
    rangeExtractor: useCallback(
      (range: Range) => {
        const kept = [headingAbove(range.startIndex), active].filter((index) => index >= 0);
        return [...new Set([...kept, ...defaultRangeExtractor(range)])].toSorted((first, second) => first - second);
      },
      [headingAbove, active],
    ),
    // Only this mode anchors by key. The threshold turns off its other half, which clings to the end.
    // At the very top there is no place to keep, and a new first row must be seen.
    ...(keepsPlace && isScrolled && { anchorTo: "end", scrollEndThreshold: -1 }),
    overscan: 8,
    paddingStart: padding,
    paddingEnd: jump.room,
  });
  useImperativeHandle(ref, () => ({
    // `scrollToIndex` would go on chasing the index after new rows have given it to another.
    reveal: (index) => scroller.current?.scrollTo({ top: virtualizer.getOffsetForIndex(index, "auto")?.[0] }),
    jumpTo: (key) => setJump({ key, room: scroller.current?.clientHeight ?? 0 }),
  }));

  const items = virtualizer.getVirtualItems();
  const target = jump.key && virtualizer.measurementsCache[rows.findIndex(({ key }) => key === jump.key)]?.start;
  useLayoutEffect(() => {
    if (typeof target === "number") scroller.current?.scrollTo({ top: target > padding ? Math.ceil(target) : 0 });
  }, [target, jump, scroller, padding]);
  const letGo = jump.key === undefined ? undefined : (): void => setJump({ room: jump.room });

  function notePlace({ currentTarget: { scrollTop } }: UIEvent): void {
    if (keepsPlace) setScrolled(scrollTop > 0);
    if (memory) places.set(memory, String(virtualizer.getVirtualItemForOffset(scrollTop + 1)?.key));
  }

  const stuck = headingAbove(virtualizer.range?.startIndex ?? 0);
  return (
    // The keys only scroll, which a region may do.
    // oxlint-disable-next-line jsx-a11y/no-noninteractive-element-interactions
    <section
      ref={scroller}
      className={`virtual ${className}`}
      aria-label={label}
      tabIndex={0}
      onKeyDown={jumpToEdge}
      onKeyDownCapture={letGo}
      onWheel={letGo}
      onPointerDown={letGo}
      onScroll={notePlace}
      {...widget?.attributes}
    >
      <div className="virtual-rows" style={{ height: virtualizer.getTotalSize() }}>
        {items.map(({ key, index, start }) => (
          <div
            key={key}
            ref={virtualizer.measureElement}
            data-index={index}
            className={index === stuck ? "virtual-row stuck" : "virtual-row"}
            style={{ top: index === stuck ? 0 : start }}
          >
            {children(rows[index] as Row, index)}
          </div>
        ))}
      </div>
    </section>
  );
}

/** The browser would animate these, and measuring the rows on the way stops it short. */
function jumpToEdge(event: KeyboardEvent): void {
  const { key, target, currentTarget: list } = event;
  if ((key !== "Home" && key !== "End") || target instanceof HTMLTextAreaElement || event.defaultPrevented) return;
  event.preventDefault();
  list.scrollTo({ top: key === "Home" ? 0 : list.scrollHeight });
}
