import { printable, printableLine } from "../terminal/printable.ts";
import { bold, cyan, dim, yellow } from "../terminal/style.ts";
import { clip, spread, wrapProse } from "./terminal/cells.ts";
import type { Size } from "./terminal/display.ts";
import type { Key } from "./terminal/keyboard.ts";
import type { TextField } from "./terminal/text-field.ts";
import type { Hint } from "./views/hints.ts";

const FIELD_ROWS = 8;
const SHORT_FIELD_COLUMNS = 14;
const CLOSE: Hint = { key: "esc", does: "close" };
const STEPS = new Map(Object.entries({ up: -1, "shift-tab": -1, down: 1, tab: 1 }));

/** A question at the foot of the screen. While it is open, it gets every key but Escape and Ctrl-C, which close it. */
export interface Dialog {
  readonly hints: Hint[];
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

/** A key that changes a setting of a prompt. */
export interface Control extends Hint {
  press(): void;
}

interface Prompt {
  title: string;
  /** What Enter does. */
  verb: string;
  field: TextField;
  /** Shown while the field is empty. */
  placeholder: string;
  /** By their names. These three are asked anew for each frame. */
  settings?: () => Record<string, string>;
  controls?: () => Control[];
  notices?: () => string[];
  accept: Dialog["accept"];
}

export function prompt({ title, verb, field, placeholder, settings, controls, notices, accept }: Prompt): Dialog {
  return {
    get hints() {
      return [{ key: "enter", does: verb }, ...(controls?.() ?? []), { key: "ctrl-j", does: "new line" }, CLOSE];
    },
    rows({ width, height }) {
      const shown = Object.entries(settings?.() ?? {}).map(([name, value]) => `  ${dim(name)} ${printableLine(value)}`);
      const heading = wrapProse(bold(printableLine(title)) + shown.join(""), width).slice(0, Math.max(1, height - 1));
      const rows = field.view(width - 2, Math.max(1, Math.min(FIELD_ROWS, height - heading.length)));
      const help = field.text === "" ? dim(printable(placeholder)) : "";
      const typed = rows.map((row, index) => (index === 0 ? `${cyan("›")} ${row}${help}` : `  ${row}`));
      const said = (notices?.() ?? []).flatMap((notice) => wrapProse(yellow(printableLine(notice)), width));
      return [...heading, ...typed, ...said].map((row) => clip(row, width));
    },
    press(key) {
      if (key.name === "enter") return "accept";
      const control = controls?.().find((each) => each.key === key.name);
      if (control) control.press();
      else field.press(key);
      return undefined;
    },
    accept,
    isCorrectable: true,
  };
}

/** A line of a form: a text, or a yes or no. */
export type Entry = { label: string } & ({ field: TextField; placeholder: string; aside?: string } | { isOn: boolean });

interface Panel {
  title: string;
  detail: string;
  /** What Enter does. */
  verb: string;
}

export function form({
  verb,
  entries,
  accept,
  ...panel
}: Panel & Pick<Dialog, "accept"> & { entries: Entry[] }): Dialog {
  const labelWidth = Math.max(...entries.map(({ label }) => label.length)) + 2;
  let at = 0;
  return {
    get hints() {
      const change = "isOn" in (entries[at] ?? {}) ? [{ key: "space", does: "change" }] : [];
      return [{ key: "enter", does: verb }, { key: "↑↓", does: "field" }, ...change, CLOSE];
    },
    rows: (size) =>
      panelRows(panel, at, size, (width) =>
        entries.map(
          (entry, index) => entry.label.padEnd(labelWidth) + valueOf(entry, index === at, width - labelWidth),
        ),
      ),
    press(key) {
      const entry = entries[at];
      const step = STEPS.get(key.name);
      if (key.name === "enter") return "accept";
      if (step) at = (at + step + entries.length) % entries.length;
      else if (entry && "field" in entry) pressInLine(entry.field, key);
      else if (entry && key.name === "space") entry.isOn = !entry.isOn;
      return undefined;
    },
    accept,
    isCorrectable: true,
  };
}

function pressInLine(field: TextField, { name, text }: Key): void {
  if (name !== "ctrl-j" && name !== "alt-enter") field.press({ name, text: text.replaceAll("\n", " ") });
}

function valueOf(entry: Entry, hasFocus: boolean, width: number): string {
  if ("isOn" in entry) return entry.isOn ? "[x]" : "[ ]";
  const { field, placeholder, aside } = entry;
  const room = Math.max(1, aside ? Math.min(width, SHORT_FIELD_COLUMNS) : width);
  const typed = hasFocus ? (field.view(room, 1)[0] ?? "") : printableLine(field.text);
  const value = typed + (field.text === "" ? dim(printableLine(placeholder)) : "");
  return aside ? `${spread(value, "", room)} ${dim(printableLine(aside))}` : value;
}

interface List<Option> extends Panel {
  options: Option[];
  /** One printable row for each option. */
  rows: string[];
  first: Option | undefined;
  accept: (option: Option) => Promise<unknown>;
}

export function list<Option>({ verb, options, rows, first, accept, ...panel }: List<Option>): Dialog {
  let at = first ? options.indexOf(first) : 0;
  return {
    hints: [{ key: "enter", does: verb }, { key: "↑↓", does: "choose" }, CLOSE],
    rows: (size) => panelRows(panel, at, size, () => rows),
    press({ name }) {
      const step = STEPS.get(name) ?? Number(name === "j") - Number(name === "k");
      at = Math.max(0, Math.min(options.length - 1, at + step));
      return name === "enter" ? "accept" : undefined;
    },
    accept: async () => {
      const option = options[at];
      if (option) await accept(option);
    },
    isCorrectable: true,
  };
}

/** A title over rows, of which one is marked and kept in view. The detail goes first if there is no room. */
function panelRows(
  { title, detail }: Omit<Panel, "verb">,
  at: number,
  { width, height }: Size,
  rowsOf: (width: number) => string[],
): string[] {
  const all = rowsOf(width - 2).map((row, index) => (index === at ? `${cyan("›")} ${row}` : `  ${row}`));
  const room = Math.max(1, Math.min(FIELD_ROWS, height - 1));
  const start = Math.max(0, Math.min(at - Math.floor(room / 2), all.length - room));
  const shown = all.slice(start, start + room);
  const position = all.length > room ? dim(`  ${at + 1} of ${all.length}`) : "";
  const details = wrapProse(dim(printableLine(detail)), width);
  const fits = 1 + details.length + shown.length <= height;
  return [bold(printableLine(title)) + position, ...(fits ? details : []), ...shown].map((row) => clip(row, width));
}
