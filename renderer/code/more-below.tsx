import { ArrowDown } from "lucide-react";
import { useEffect, useState, type ReactNode, type RefObject } from "react";
import { revealHidden } from "../../engine/contract/wording.ts";

const ENDING_CHARS = 200;
/** A box's padding, which may be out of sight with nothing in it. */
const SLACK_PIXELS = 8;

/** Says that part of a box is out of sight, for as long as it is, and shows how its text ends. */
export function MoreBelow({ box, text = "" }: { box: RefObject<HTMLElement | null>; text?: string }): ReactNode {
  const [hasMore, setHasMore] = useState(false);
  useEffect(() => {
    const element = box.current;
    if (!element) return undefined;
    const look = (): void => setHasMore(element.scrollHeight - element.clientHeight - element.scrollTop > SLACK_PIXELS);
    const observer = new ResizeObserver(look);
    for (const part of [element, ...element.children]) observer.observe(part);
    element.addEventListener("scroll", look, { passive: true });
    return () => {
      observer.disconnect();
      element.removeEventListener("scroll", look);
    };
  }, [box, text]);
  if (!hasMore) return null;
  const ending = revealHidden(text.trimEnd().slice(-ENDING_CHARS).split("\n").at(-1)?.trim() ?? "");
  return (
    <button
      type="button"
      className="more-below row"
      onClick={() => box.current?.scrollBy({ top: box.current.clientHeight - 50 })}
    >
      <ArrowDown />
      <span className="fixed">More below{ending && ", ending in"}</span>
      <code className="clip">
        <bdi dir="ltr">{ending}</bdi>
      </code>
    </button>
  );
}
