import { ArrowLeft, ArrowUpRight, CircleAlert, MousePointerClick, RotateCw } from "lucide-react";
import { useState, type KeyboardEvent, type ReactNode, type Ref } from "react";
import { previewPartitionOf } from "../../engine/contract/desktop.ts";
import type { Run } from "../../engine/contract/run.ts";
import { describeDev, previewHostFor, type DevServer } from "../../engine/contract/services.ts";
import { count } from "../../engine/contract/wording.ts";
import { isDesktop, shell } from "../connection/bridge.ts";
import { useAction } from "../connection/queries.ts";
import { quoteToAgent } from "../run/quote-chips.tsx";
import type { Quote } from "../run/quotes.ts";
import { useSaved } from "../state/saved.ts";
import { Button, IconButton } from "../ui/button.tsx";
import { Choice, type Option } from "../ui/choice.tsx";
import { Notice } from "../ui/states.tsx";
import { useGuestState, type Guest } from "./guest.ts";
import { Pointer } from "./pointer.tsx";
import { Viewport, type Width } from "./viewport.tsx";

const WIDTHS: Option<Width>[] = [
  { value: "fit", label: "Fit" },
  { value: "desktop", label: "Desktop" },
  { value: "phone", label: "Phone" },
];

/** No popups, and no say over the page around it. */
const FRAME_SANDBOX = "allow-scripts allow-same-origin allow-forms allow-modals";

/** The page of a dev server that is up, under its address and controls. */
export function PreviewPage({ run, dev }: { run: Run; dev: DevServer }): ReactNode {
  const [path, setPath] = useSaved(`${run.uuid}/preview`, "/");
  const [width, setWidth] = useSaved<Width>("preview-width", "fit");
  const origin = `http://${isDesktop ? "localhost" : previewHostFor(location.hostname)}:${new URL(dev.url).port}`;
  // Only the user's own asking loads a page again.
  const [load, setLoad] = useState({ url: origin + path, count: 0 });
  const [guest, setGuest] = useState<Guest | null>(null);
  const [isPointing, setPointing] = useState(false);
  const { url = load.url, canGoBack, errors, failure } = useGuestState(guest);
  const openOutside = useAction(() => shell.call("openLink", { url }));

  function go(typed: string): void {
    const wanted = `/${typed.trim().replace(/^(https?:\/\/[^/]*|[\w.-]+:\d+)?\/*/, "")}`;
    setPath(wanted);
    if (guest) guest.loadURL(origin + wanted).catch(() => {});
    else setLoad({ url: origin + wanted, count: load.count + 1 });
  }

  function endPointing(quote?: Quote): void {
    setPointing(false);
    if (quote) quoteToAgent(run, quote);
  }

  function onKeyDown(event: KeyboardEvent): void {
    if (event.key !== "Escape" || !isPointing) return;
    event.preventDefault();
    endPointing();
  }

  const quoteErrors = (): void =>
    quoteToAgent(run, {
      source: "the preview's console",
      label: count(errors.length, "error"),
      text: `On ${url}:\n${errors.join("\n")}`,
    });

  return (
    <>
      <div className="preview-bar row">
        {isDesktop && (
          <IconButton icon={ArrowLeft} label="Back" disabled={!canGoBack} onClick={() => guest?.goBack()} />
        )}
        <IconButton icon={RotateCw} label="Reload the preview" onClick={() => (guest ? guest.reload() : go(url))} />
        <Address key={url} url={url} onGo={go} />
        {errors.length > 0 && (
          <Button
            look="quiet"
            className="errors"
            icon={CircleAlert}
            title="Send the console's errors to the agent"
            onClick={quoteErrors}
          >
            {count(errors.length, "error")}
          </Button>
        )}
        <Choice label="Width" value={width} options={WIDTHS} onChange={setWidth} />
        {isDesktop && (
          <Button
            look="quiet"
            icon={MousePointerClick}
            aria-pressed={isPointing}
            title="Point at something, to send it with your message"
            onClick={() => setPointing(!isPointing)}
            onKeyDown={onKeyDown}
          >
            Point
          </Button>
        )}
        <IconButton icon={ArrowUpRight} label="Open in the browser" onClick={() => openOutside.run()} />
      </div>
      {(dev.state === "silent" || failure) && (
        <Notice>{dev.state === "silent" ? describeDev(dev) : `${failure}. Reload to try again.`}</Notice>
      )}
      <Viewport width={width}>
        {isDesktop ? (
          <webview ref={setGuest as Ref<HTMLWebViewElement>} src={load.url} partition={previewPartitionOf(run.uuid)} />
        ) : (
          <iframe
            key={load.count}
            title="Preview"
            src={load.url}
            sandbox={FRAME_SANDBOX}
            referrerPolicy="no-referrer"
          />
        )}
        {isPointing && guest && <Pointer guest={guest} url={url} onDone={endPointing} />}
      </Viewport>
    </>
  );
}

function Address({ url, onGo }: { url: string; onGo: (typed: string) => void }): ReactNode {
  const [typed, setTyped] = useState(url.replace(/^http:\/\//, ""));
  function onKeyDown(event: KeyboardEvent): void {
    if (event.key !== "Enter" || event.nativeEvent.isComposing) return;
    event.preventDefault();
    onGo(typed);
  }
  return (
    <input
      className="input mono grow"
      aria-label="Address"
      spellCheck={false}
      value={typed}
      onChange={({ target }) => setTyped(target.value)}
      onKeyDown={onKeyDown}
    />
  );
}
