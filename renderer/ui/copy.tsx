import { Copy } from "lucide-react";
import type { ReactNode } from "react";
import { IconButton } from "./button.tsx";
import { showDone, showError } from "./toasts.tsx";

export function copyText(text: string): void {
  navigator.clipboard.writeText(text).then(() => showDone("Copied."), showError);
}

export function CopyButton({ what, text }: { what: string; text: string }): ReactNode {
  return <IconButton icon={Copy} label={`Copy ${what}`} onClick={() => copyText(text)} />;
}
