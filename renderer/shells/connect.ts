import { VibeError } from "../../engine/contract/errors.ts";
import type { WatchTarget } from "../../engine/contract/service-operations.ts";
import { TerminalSize } from "../../engine/contract/services.ts";
import { seam } from "../connection/bridge.ts";
import { queryClient } from "../connection/queries.ts";
import { rereadFiles } from "../files/use-files.ts";
import { showError } from "../ui/toasts.tsx";
import { inOrder } from "./in-order.ts";
import type { OpenTerminal } from "./terminal.ts";

const RESET = "\u001bc";
const NO_CURSOR = "\u001b[?25l";
const QUIET_MS = 600;

/** Shows a shell or a dev server in a terminal, and sends the shell its keys and size. Resolves when the shell ends. */
export async function connect(
  { terminal, fit }: OpenTerminal,
  container: HTMLElement,
  target: WatchTarget,
  signal: AbortSignal,
): Promise<void> {
  const shell = "shell" in target ? target.shell : undefined;
  const unlessEnded = (error: unknown): void =>
    VibeError.from(error).code === "not_found" ? undefined : showError(error);

  /** A shell has one size, which is that of the window that was last resized or typed in. The stream then brings it. */
  function claimSize(): void {
    const { cols: columns, rows } = fit.proposeDimensions() ?? {};
    const size = TerminalSize.safeParse({ columns, rows }).data;
    if (!size || container.clientWidth === 0 || (size.columns === terminal.cols && size.rows === terminal.rows)) return;
    if (shell) seam.call("resizeShell", { shell, ...size }).catch(unlessEnded);
    else terminal.resize(size.columns, size.rows);
  }

  if (shell) terminal.onData(inOrder((text) => seam.call("typeInShell", { shell, text }), unlessEnded));
  else claimSize();
  container.addEventListener("focusin", claimSize, { signal });
  const observer = new ResizeObserver(claimSize);
  signal.addEventListener("abort", () => observer.disconnect());
  let quiet: ReturnType<typeof setTimeout> | undefined;
  try {
    for await (const { reset, size, text } of seam.watch(target, signal)) {
      if (size) terminal.resize(size.columns, size.rows);
      clearTimeout(quiet);
      if (shell && text && !reset) quiet = setTimeout(showEdits, QUIET_MS);
      // Waiting for the terminal is what lets the host skip ahead in a flood.
      await new Promise<void>((written) => {
        terminal.write(reset ? RESET + (shell ? "" : NO_CURSOR) + text : text, written);
        signal.onabort = () => written();
      });
      if (reset && !signal.aborted) observer.observe(container);
    }
  } catch (error) {
    unlessEnded(error);
  }
}

/** An edit in a shell is no event, so files are read again whenever one falls quiet. */
function showEdits(): void {
  void queryClient.invalidateQueries({ queryKey: ["diff"] });
  rereadFiles();
}
