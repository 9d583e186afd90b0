import { printable, printableLine } from "../terminal/printable.ts";
import { bold, cyan, dim, yellow } from "../terminal/style.ts";
import { clip, wrapProse } from "./terminal/cells.ts";
import type { Size } from "./terminal/display.ts";
import type { Key } from "./terminal/keyboard.ts";
import type { TextField } from "./terminal/text-field.ts";
import type { Hint } from "./views/hints.ts";

const FIELD_ROWS = 8;

/** A question at the foot of the screen. While it is open, it gets every key but Escape and Ctrl-C, which close it. */
export interface Dialog {
  hints: Hint[];
  rows(size: Size): string[];
  /** Says whether the key has answered the question. */
  press(key: Key): "accept" | "decline" | undefined;
  /** Does what was asked. If it fails, the dialog stays open where there is something to correct. */
  accept(): Promise<unknown> | void;
  isCorrectable: boolean;
}

/** Only `y` accepts, since Enter is too easily pressed for something else. */
export function confirmation(question: string, detail: string, accept: Dialog["accept"]): Dialog {
  return {
    hints: [
      { key: "y", does: "yes" },
      { key: "n", does: "no" },
    ],
    rows: ({ width }) =>
      [yellow(bold(printableLine(question))), printableLine(detail)].flatMap((line) =>
        line ? wrapProse(line, width) : [],
      ),
    press: ({ name }) => (name === "y" ? "accept" : "decline"),
    accept,
    isCorrectable: false,
  };
}

/** A setting that one key steps through. */
export interface Choice {
  key: string;
  label: string;
  options: readonly string[];
  value: string | undefined;
}

interface Prompt {
  title: string;
  /** What Enter does. */
  verb: string;
  field: TextField;
  /** Shown while the field is empty. */
  placeholder: string;
  choices?: Choice[];
  accept: Dialog["accept"];
}

export function prompt({ title, verb, field, placeholder, choices = [], accept }: Prompt): Dialog {
  return {
    hints: [
      { key: "enter", does: verb },
      ...choices.map(({ key, label }) => ({ key, does: label })),
      { key: "ctrl-j", does: "new line" },
      { key: "esc", does: "close" },
    ],
    rows({ width, height }) {
      const settings = choices.map(({ label, value }) => `  ${dim(label)} ${printableLine(value ?? "none")}`);
      const rows = field.view(width - 2, Math.max(1, Math.min(FIELD_ROWS, height - 1)));
      const help = field.text === "" ? dim(printable(placeholder)) : "";
      const typed = rows.map((row, index) => (index === 0 ? `${cyan("›")} ${row}${help}` : `  ${row}`));
      return [bold(printableLine(title)) + settings.join(""), ...typed].map((row) => clip(row, width));
    },
    press(key) {
      if (key.name === "enter") return "accept";
      const choice = choices.find((each) => each.key === key.name);
      if (choice) step(choice);
      else field.press(key);
      return undefined;
    },
    accept,
    isCorrectable: true,
  };
}

function step(choice: Choice): void {
  const { options, value } = choice;
  choice.value = options[options.indexOf(value ?? "") + 1] ?? options[0] ?? value;
}
