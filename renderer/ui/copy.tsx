import { Copy } from "lucide-react";
import type { ReactNode } from "react";
import { useAction } from "../connection/queries.ts";
import { IconButton } from "./button.tsx";
import { showDone, showError } from "./toasts.tsx";

/** The clipboard takes a write only just after a click, so a text that is still being read goes in as a promise. */
async function copy(text: string | Promise<string>): Promise<void> {
  const blob = Promise.resolve(text).then((whole) => new Blob([whole], { type: "text/plain" }));
  await Promise.all([blob, navigator.clipboard.write([new ClipboardItem({ "text/plain": blob })])]);
  showDone("Copied.");
}

export function copyText(text: string): void {
  copy(text).catch(showError);
}

/** @param text Or the function that reads it, where the screen has only its start. */
export function CopyButton({ what, text }: { what: string; text: string | (() => Promise<string>) }): ReactNode {
  const action = useAction(() => copy(typeof text === "string" ? text : text()));
  return <IconButton icon={Copy} label={`Copy ${what}`} busy={action.pending} onClick={() => action.run()} />;
}
