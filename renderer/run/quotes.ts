// What the user points at, as part of a message. It travels as plain text, so every interface and agent can read it.
import type { NewImage } from "../../engine/contract/operations.ts";
import { firstLine } from "../../engine/contract/wording.ts";

export interface Quote {
  source: "the preview" | "the preview's console" | "a shell" | "the dev server";
  /** Says what it is in a few words, such as an element's selector. */
  label: string;
  text: string;
  image?: NewImage;
}

const QUOTE_CHARS = 20_000;
const LABEL_CHARS = 300;
const QUOTED =
  /(?:^|\n\n)Quoted from (the preview|the preview's console|a shell|the dev server): (.*)\n(`{3,})\n([^]*?)\n\3(?=\n\n|$)/g;

/** Of a long text, the end is kept, which is where output says what went wrong. */
export function newQuote(quote: Quote): Quote {
  const { label, text } = quote;
  return {
    ...quote,
    label: firstLine(label.replace(/\s+/g, " "), LABEL_CHARS),
    text: text.length > QUOTE_CHARS ? `…${text.slice(-QUOTE_CHARS)}` : text,
  };
}

/** Each is fenced so that nothing in it can pass for the user's own words. */
export function withQuotes(words: string, quotes: Quote[]): string {
  const blocks = quotes.map(({ source, label, text }) => {
    const fence = "`".repeat(
      (text.match(/`+/g) ?? []).reduce((longest, ticks) => Math.max(longest, ticks.length + 1), 3),
    );
    return `Quoted from ${source}: ${label}\n${fence}\n${text}\n${fence}`;
  });
  return quotes.length === 0 ? words : [words.trim(), ...blocks].filter(Boolean).join("\n\n");
}

export function splitQuotes(message: string): { words: string; quotes: Quote[] } {
  const quotes = [...message.matchAll(QUOTED)].map(([, source, label = "", , text = ""]) => ({
    source: source as Quote["source"],
    label,
    text,
  }));
  return { words: message.replace(QUOTED, ""), quotes };
}
