import { printable } from "../../terminal/printable.ts";
import { INVERSE, inverse, wrapExactly } from "./cells.ts";
import type { Key } from "./keyboard.ts";

/** Only this much on each side of the cursor is laid out, so a huge paste stays quick to edit. */
const NEARBY_CHARS = 2000;

const graphemes = new Intl.Segmenter();

/** Text being typed, with the keys of a shell's prompt. */
export class TextField {
  #before: string;
  #after = "";

  constructor(text = "") {
    this.#before = text;
  }

  get text(): string {
    return this.#before + this.#after;
  }

  clear(): void {
    this.#before = "";
    this.#after = "";
  }

  press({ name, text }: Key): void {
    const [before, after] = [this.#before, this.#after];
    const nearby = before.slice(-NEARBY_CHARS);
    const character = graphemes.segment(nearby).containing(nearby.length - 1)?.segment.length ?? 0;
    const next = this.#underCursor().length;
    const word = nearby.length - nearby.trimEnd().search(/(?<!\S)\S*$/);
    const line = before.length - before.lastIndexOf("\n") - 1;
    const rest = after.search(/\n|$/);
    switch (name) {
      case "left":
        return this.#move(-character);
      case "right":
        return this.#move(next);
      case "ctrl-left":
      case "alt-b":
        return this.#move(-word);
      case "ctrl-right":
      case "alt-f":
        return this.#move(after.search(/(?<=\S)\s|$/));
      case "up":
        return this.#move(-line - 1);
      case "down":
        return this.#move(rest + 1);
      case "home":
      case "ctrl-a":
        return this.#move(-line);
      case "end":
      case "ctrl-e":
        return this.#move(rest);
      case "backspace":
        return this.#erase(character, 0);
      case "delete":
      case "ctrl-d":
        return this.#erase(0, next);
      case "ctrl-w":
      case "alt-backspace":
        return this.#erase(word, 0);
      case "ctrl-u":
        return this.#erase(line, 0);
      case "ctrl-k":
        return this.#erase(0, rest);
      default:
        this.#before += name === "ctrl-j" || name === "alt-enter" ? "\n" : text;
    }
  }

  /** At most `height` rows, with the cursor in one of them. */
  view(width: number, height: number): string[] {
    const under = this.#underCursor().replace(/\n$/, "");
    const rows = [
      printable(this.#before.slice(-NEARBY_CHARS)),
      inverse(printable(under) || " "),
      printable(this.#after.slice(under.length, NEARBY_CHARS)),
    ]
      .join("")
      .split("\n")
      .flatMap((line) => wrapExactly(line, width));
    const first = Math.max(0, rows.findIndex((row) => row.includes(INVERSE)) + 1 - height);
    return rows.slice(first, first + height);
  }

  #underCursor(): string {
    return graphemes.segment(this.#after.slice(0, NEARBY_CHARS)).containing(0)?.segment ?? "";
  }

  #move(chars: number): void {
    const { text } = this;
    const cursor = Math.max(0, this.#before.length + chars);
    this.#before = text.slice(0, cursor);
    this.#after = text.slice(cursor);
  }

  #erase(charsBefore: number, charsAfter: number): void {
    this.#before = this.#before.slice(0, this.#before.length - charsBefore);
    this.#after = this.#after.slice(charsAfter);
  }
}
