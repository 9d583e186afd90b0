import type { ReactNode } from "react";
import { renderSVG } from "uqr";

/** Black on white in both themes, since some cameras can't read the reverse. */
export function QrCode({ text, label }: { text: string; label: string }): ReactNode {
  const source = `data:image/svg+xml,${encodeURIComponent(renderSVG(text, { border: 4 }))}`;
  return <img className="qr-code" src={source} alt={label} />;
}
