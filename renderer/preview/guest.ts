// The desktop app's preview: a page of its own process and session, of which nothing is believed.
import { useEffect, useState } from "react";
import { firstLine, startOf } from "../../engine/contract/wording.ts";

const MOST_ERRORS = 50;
const ERROR_CHARS = 2000;
const ERROR_LEVEL = 3;
/** Chromium's code for a load that another took the place of. */
const ABORTED = -3;

export interface Rectangle {
  x: number;
  y: number;
  width: number;
  height: number;
}

/** What Vibe uses of Electron's `<webview>`. */
export interface Guest extends HTMLElement {
  loadURL(url: string): Promise<void>;
  reload(): void;
  goBack(): void;
  canGoBack(): boolean;
  getZoomFactor(): number;
  executeJavaScript(code: string): Promise<unknown>;
  capturePage(rectangle: Rectangle): Promise<{ toDataURL(): string }>;
}

interface GuestEvent extends Event {
  url: string;
  isMainFrame: boolean;
  level: number;
  message: string;
  sourceId: string;
  line: number;
  errorCode: number;
  errorDescription: string;
}

export interface GuestState {
  /** Undefined until a page has begun to load. */
  url?: string;
  canGoBack: boolean;
  /** The latest of the console's errors since the page loaded, without repeats. */
  errors: string[];
  /** Why there is no page. */
  failure?: string;
}

export function useGuestState(guest: Guest | null): GuestState {
  const [state, setState] = useState<GuestState>({ canGoBack: false, errors: [] });
  useEffect(() => {
    if (!guest) return undefined;
    const controller = new AbortController();
    const on = (type: string, change: (event: GuestEvent, before: GuestState) => Partial<GuestState> | false): void =>
      guest.addEventListener(
        type,
        (event) =>
          setState((before) => {
            const more = change(event as GuestEvent, before);
            return more ? { ...before, ...more } : before;
          }),
        { signal: controller.signal },
      );
    on("did-navigate", ({ url }) => ({ url, canGoBack: guest.canGoBack(), errors: [], failure: undefined }));
    on("did-navigate-in-page", ({ url, isMainFrame }) => isMainFrame && { url, canGoBack: guest.canGoBack() });
    on(
      "did-fail-load",
      ({ isMainFrame, errorCode, errorDescription }) =>
        isMainFrame && errorCode !== ABORTED && { failure: errorDescription },
    );
    on("render-process-gone", () => ({ failure: "The page crashed" }));
    on("console-message", ({ level, message, sourceId, line }, { errors }) => {
      if (level !== ERROR_LEVEL) return false;
      const text = startOf(message, ERROR_CHARS) + (sourceId ? `\n    at ${firstLine(sourceId, 300)}:${line}` : "");
      return !errors.includes(text) && { errors: [...errors, text].slice(-MOST_ERRORS) };
    });
    return () => controller.abort();
  }, [guest]);
  return state;
}
