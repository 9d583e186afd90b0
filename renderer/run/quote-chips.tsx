import { X } from "lucide-react";
import type { ReactNode } from "react";
import type { Run } from "../../engine/contract/run.ts";
import { revealHidden } from "../../engine/contract/wording.ts";
import { runCommand } from "../state/commands.ts";
import { readSaved, save } from "../state/saved.ts";
import { IconButton } from "../ui/button.tsx";
import { Thumbnail } from "../ui/thumbnail.tsx";
import { newQuote, type Quote } from "./quotes.ts";

export const NO_QUOTES: Quote[] = [];

export function quotesKeyOf({ uuid }: Run): string {
  return `${uuid}/quotes`;
}

/** Adds to the run's next message, and puts the cursor there. */
export function quoteToAgent(run: Run, quote: Quote): void {
  save(quotesKeyOf(run), [...readSaved(quotesKeyOf(run), NO_QUOTES), newQuote(quote)]);
  runCommand("follow_up");
}

/** Each opens to show exactly what the agent gets. */
export function QuoteChips({ quotes, onRemove }: { quotes: Quote[]; onRemove?: (index: number) => void }): ReactNode {
  if (quotes.length === 0) return null;
  return (
    <ul className="quotes stack" aria-label="Quotes">
      {quotes.map(({ source, label, text, image }, index) => (
        <li key={index} className="row">
          <details>
            <summary className="clip dim">
              <code>{revealHidden(label)}</code>
              {image && " and a picture"}, from {source}
            </summary>
            <pre className="verbatim" tabIndex={0}>
              {revealHidden(text)}
            </pre>
            {image && <Thumbnail image={image} label={`Picture of ${label}`} />}
          </details>
          {onRemove && <IconButton icon={X} label={`Remove ${label}`} onClick={() => onRemove(index)} />}
        </li>
      ))}
    </ul>
  );
}
