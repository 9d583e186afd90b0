import { useState, type CSSProperties, type ReactNode } from "react";

const PIXELS = { fit: undefined, desktop: 1280, phone: 390 };
export type Width = keyof typeof PIXELS;

/** Gives a page a window of that width, scaled down if the pane is narrower. */
export function Viewport({ width, children }: { width: Width; children: ReactNode }): ReactNode {
  const [room, setRoom] = useState(Infinity);
  const pixels = PIXELS[width];
  const scale = pixels ? Math.min(1, room / pixels) : 1;
  const [measure] = useState(() => (element: HTMLDivElement) => {
    // A tab that is hidden has no width.
    const observer = new ResizeObserver(() => element.clientWidth > 0 && setRoom(element.clientWidth));
    observer.observe(element);
    return (): void => observer.disconnect();
  });
  return (
    <div ref={measure} className="viewport">
      <div style={{ width: pixels ?? "100%", height: `${100 / scale}%`, "--scale": scale } as CSSProperties}>
        {children}
      </div>
    </div>
  );
}
