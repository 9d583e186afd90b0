import type { ReactNode } from "react";
import { revealHidden } from "../../engine/contract/wording.ts";
import { Notice } from "../ui/states.tsx";

/** A field can't spell out hidden characters, so this does, for a text that goes out under the user's name. */
export function HiddenNotice({ text }: { text: string }): ReactNode {
  const lines = text.split(/\r?\n/).filter((line) => revealHidden(line) !== line);
  if (lines.length === 0) return null;
  return (
    <Notice>
      The text has characters that its field doesn't show:
      <span className="quoted" tabIndex={0}>
        {revealHidden(lines.join("\n"))}
      </span>
    </Notice>
  );
}
