import { useCallback, useLayoutEffect, useRef, useState, type RefObject } from "react";

const NEAR_END_PIXELS = 4;
const KEYS_UP = ["ArrowUp", "PageUp", "Home"];
const KEYS_UP_WITH_SHIFT = [" ", "Tab"];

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
    const isAtEnd = (): boolean => element.scrollHeight - element.clientHeight - element.scrollTop <= NEAR_END_PIXELS;
    const observer = new ResizeObserver(() => (following.current || isAtEnd()) && follow(true));
    observer.observe(element);
    observer.observe(element.firstElementChild);

    const listening = new AbortController();
    const options = { signal: listening.signal, passive: true };
    // Measuring rows scrolls too, in both directions, so only the user's own input counts as leaving the end.
    const leaveIf = (isLeaving: boolean): void => {
      if (isLeaving && element.scrollTop > 0) follow(false);
    };
    element.addEventListener("wheel", ({ deltaY }) => leaveIf(deltaY < 0), options);
    element.addEventListener("touchmove", () => leaveIf(true), options);
    element.addEventListener(
      "pointerdown",
      ({ target, offsetX }) => leaveIf(target === element && offsetX >= element.clientWidth),
      options,
    );
    element.addEventListener(
      "keydown",
      ({ key, shiftKey }) => {
        if (key === "End") follow(true);
        else leaveIf((shiftKey ? KEYS_UP_WITH_SHIFT : KEYS_UP).includes(key));
      },
      { ...options, capture: true },
    );

    let lastTop = 0;
    element.addEventListener(
      "scroll",
      () => {
        if (element.scrollTop > lastTop && isAtEnd()) follow(true);
        lastTop = element.scrollTop;
      },
      options,
    );
    return () => {
      observer.disconnect();
      listening.abort();
    };
  }, [scroller, follow]);

  return [isFollowing, follow];
}
