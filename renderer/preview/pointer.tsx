import { useRef, useState, type MouseEvent, type ReactNode } from "react";
import { z } from "zod";
import { revealHidden } from "../../engine/contract/wording.ts";
import type { Quote } from "../run/quotes.ts";
import { showError } from "../ui/toasts.tsx";
import { elementAt, scrollAt } from "./element-at.ts";
import type { Guest, Rectangle } from "./guest.ts";

/** Around the element, so that the picture shows where it is. */
const MARGIN_PX = 32;

const Pointed = z.object({
  selector: z.string().max(300),
  html: z.string().max(1500),
  box: z.object({ x: z.number(), y: z.number(), width: z.number(), height: z.number() }),
});
type Pointed = z.infer<typeof Pointed>;

interface PointerProps {
  guest: Guest;
  url: string;
  /** Is given nothing if the user gave up. */
  onDone: (quote?: Quote) => void;
}

/** Lies over the page, which so gets no click, and can't fake one. */
export function Pointer({ guest, url, onDone }: PointerProps): ReactNode {
  const [hovered, setHovered] = useState<Pointed>();
  const asked = useRef(0);

  async function pointedBy({ nativeEvent: { offsetX, offsetY } }: MouseEvent): Promise<Pointed | undefined> {
    return Pointed.safeParse(await runIn(guest, elementAt, offsetX, offsetY), { jitless: true }).data;
  }

  async function hover(event: MouseEvent): Promise<void> {
    const turn = ++asked.current;
    const pointed = await pointedBy(event);
    if (turn === asked.current) setHovered(pointed);
  }

  async function choose(event: MouseEvent): Promise<void> {
    const pointed = await pointedBy(event);
    if (!pointed) return;
    const picture = (await guest.capturePage(around(pointed.box, guest))).toDataURL();
    const base64 = picture.slice(picture.indexOf(",") + 1);
    const text = `On ${url}, in a window ${guest.clientWidth} px wide:\n${pointed.html}`;
    onDone({
      source: "the preview",
      label: pointed.selector,
      text,
      image: base64 ? { mime: "image/png", base64 } : undefined,
    });
  }

  return (
    // Only a pointer can point. Escape and the button end it.
    // oxlint-disable-next-line jsx-a11y/click-events-have-key-events, jsx-a11y/no-static-element-interactions
    <div
      className="pointer"
      onMouseMove={(event) => void hover(event)}
      onMouseLeave={() => setHovered(undefined)}
      onWheel={(event) =>
        void runIn(
          guest,
          scrollAt,
          event.nativeEvent.offsetX,
          event.nativeEvent.offsetY,
          event.deltaX,
          event.deltaY,
        ).then(() => hover(event))
      }
      onClick={(event) => void choose(event).catch(showError)}
    >
      {hovered && (
        <div
          className="pointed"
          data-below={hovered.box.y < 24}
          style={{ left: hovered.box.x, top: hovered.box.y, width: hovered.box.width, height: hovered.box.height }}
        >
          <code>{revealHidden(hovered.selector)}</code>
        </div>
      )}
    </div>
  );
}

/** Undefined if the page throws, or is between two loads. */
function runIn(guest: Guest, script: (...numbers: number[]) => unknown, ...numbers: number[]): Promise<unknown> {
  return guest.executeJavaScript(`(${script.toString()})(${numbers.join()})`).catch(() => undefined);
}

/** The part of the page's window that holds a box and its margin, in the units of a capture. */
function around({ x, y, width, height }: Rectangle, guest: Guest): Rectangle {
  const zoom = guest.getZoomFactor();
  const within = (value: number, most: number): number => Math.round(Math.min(Math.max(value, 0), most) * zoom);
  const [left, top] = [within(x - MARGIN_PX, guest.clientWidth), within(y - MARGIN_PX, guest.clientHeight)];
  const [right, bottom] = [
    within(x + width + MARGIN_PX, guest.clientWidth),
    within(y + height + MARGIN_PX, guest.clientHeight),
  ];
  return { x: left, y: top, width: right - left, height: bottom - top };
}
