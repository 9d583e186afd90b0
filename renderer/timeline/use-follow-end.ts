import { useCallback, useLayoutEffect, useRef, useState, type RefObject } from "react";

const NEAR_END_PIXELS = 4;

/** Keeps a scroller at its end as it grows, from the start and whenever the user scrolls back down to it. */
export function useFollowEnd(scroller: RefObject<HTMLElement | null>): [boolean, (follow: boolean) => void] {
  const [isFollowing, setFollowing] = useState(true);
  // Observers need the answer before React has rendered it.
  const following = useRef(true);

  const follow = useCallback(
    (next: boolean): void => {
      following.current = next;
      setFollowing(next);
      if (next) scroller.current?.scrollTo({ top: scroller.current.scrollHeight });
    },
    [scroller],
  );

  useLayoutEffect(() => {
    const element = scroller.current;
    if (!element?.firstElementChild) return undefined;
    const room = (): number => element.scrollHeight - element.clientHeight;
    const isAtEnd = (): boolean => room() - element.scrollTop <= NEAR_END_PIXELS;
    let last = { top: 0, room: 0 };

    function onScroll(top: number): void {
      // The browser also scrolls up when the content shrinks, which is not the user leaving.
      if (top < last.top && room() >= last.room && !isAtEnd()) follow(false);
      else if (top > last.top && isAtEnd()) follow(true);
      last = { top, room: room() };
    }
    const observer = new ResizeObserver(() => {
      if (!following.current && !isAtEnd()) return;
      follow(true);
      last = { top: element.scrollTop, room: room() };
    });
    observer.observe(element);
    observer.observe(element.firstElementChild);

    const listening = new AbortController();
    const options = { signal: listening.signal, passive: true };
    element.addEventListener("scroll", () => onScroll(element.scrollTop), options);
    return () => {
      observer.disconnect();
      listening.abort();
    };
  }, [scroller, follow]);

  return [isFollowing, follow];
}
