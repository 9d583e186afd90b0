import { createInterface, emitKeypressEvents, type Key as Keypress } from "node:readline";
import { PassThrough } from "node:stream";

/** How long an Escape waits to see whether it begins another key's sequence. */
const ESCAPE_MS = 50;

export interface Key {
  /** The character itself, or a name such as `up`, `enter`, `ctrl-c`, `shift-tab` or `paste`. */
  name: string;
  /** What the key types, if anything. */
  text: string;
}

/** A paste is one key, so none of its characters can act as a command. */
export function readKeys(onKey: (key: Key) => void): void {
  let pasted: string | undefined;
  // The timeout can only be given by way of an interface.
  emitKeypressEvents(process.stdin, createInterface({ input: new PassThrough(), escapeCodeTimeout: ESCAPE_MS }));
  process.stdin.on("keypress", (_text: unknown, keypress: Keypress) => {
    if (keypress.name === "paste-start") {
      pasted = "";
    } else if (pasted === undefined) {
      onKey(keyOf(keypress));
    } else if (keypress.name === "paste-end") {
      onKey({ name: "paste", text: pasted.replace(/\r\n?/g, "\n") });
      pasted = undefined;
    } else {
      pasted += keypress.sequence;
    }
  });
}

function keyOf({ sequence = "", name = "", ctrl, meta, shift }: Keypress): Key {
  if (/^\P{Cc}+$/u.test(sequence)) return { name: sequence === " " ? "space" : sequence, text: sequence };
  if (sequence === "\n") return { name: "ctrl-j", text: "" };
  if (name === "escape") return { name, text: "" };
  const parts = [ctrl && "ctrl", meta && "alt", shift && "shift", name === "return" ? "enter" : name];
  return { name: parts.filter(Boolean).join("-"), text: "" };
}
