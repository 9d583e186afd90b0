import escapes from "ansi-escapes";
import { printableLines } from "../../terminal/printable.ts";
import { dim, yellow } from "../../terminal/style.ts";
import type { App } from "../app.ts";
import { clip, fill, wrapProse } from "../terminal/cells.ts";
import type { Size } from "../terminal/display.ts";
import { helpLines, welcomeLines } from "./help.ts";
import { hintsRow, type Hint } from "./hints.ts";
import { runPane, type RunPane } from "./run-pane.ts";
import { sidebarRows } from "./sidebar.ts";

const SMALLEST: Size = { width: 24, height: 6 };
const SMALLEST_PANE_HEIGHT = 5;
/** From this width on, the list and the run are side by side. */
const WIDE = 80;

/** The whole screen, as exactly `height` rows. */
export function frameOf(app: App, size: Size): RunPane {
  const { width, height } = size;
  if (width < SMALLEST.width || height < SMALLEST.height) {
    const rows = app.dialog?.rows({ width: Math.max(4, width), height }) ?? wrapProse("Too small. q quits.", width);
    return { rows: fill(rows, height), shows: "nothing" };
  }
  const footer = footerRows(app, { width: width - 2, height: height - 2 }).map((row) => ` ${row}`);
  const room = height - footer.length - 1;
  const { rows, shows } = mainRows(app, { width, height: room });
  return { rows: [...fill(rows, room), dim("─".repeat(width)), ...footer], shows };
}

function mainRows(app: App, { width, height }: Size): RunPane {
  const { open, help, list, project, focus } = app;
  const problems = [...project.problems, ...list.warnings];
  const inner = { width: width - 2, height };
  const page = (rows: string[]): RunPane => ({ rows: rows.map((row) => ` ${row}`), shows: "nothing" });
  if (help) return page(help.view(helpLines(problems), inner.width, height));
  if (!open) return page(["", ...welcomeLines(problems)].flatMap((line) => wrapProse(line, inner.width)));
  if (height < SMALLEST_PANE_HEIGHT) return page([]);

  const sidebar = (columns: number): string[] =>
    sidebarRows(project.name, list, focus === "list", { width: columns - 1, height });
  if (width < WIDE) {
    if (focus === "list") return { rows: sidebar(width), shows: "nothing" };
    const { rows, shows } = runPane(open, inner);
    return { ...page(rows), shows };
  }
  const columns = Math.min(40, Math.floor(width / 3));
  const left = sidebar(columns);
  const { rows, shows } = runPane(open, { width: width - columns - 3, height });
  // Placed by column, so the panes line up even where a terminal has its own idea of an emoji's width.
  const divider = `${escapes.cursorTo(columns)}${dim("│")} `;
  return { rows: rows.map((row, index) => (left[index] ?? "") + divider + row), shows };
}

function footerRows(app: App, { width, height }: Size): string[] {
  const { dialog, notice, isBusy } = app;
  const notices = notice ? printableLines(notice).flatMap((line) => wrapProse(yellow(line), width)) : [];
  const said = notices.slice(0, Math.floor(height / 2));
  const room = height - said.length - 1;
  const asked = dialog?.rows({ width, height: room }).slice(0, room) ?? [];
  const hints = isBusy ? dim("Sending…") : hintsRow(dialog?.hints ?? hintsFor(app, width + 2 >= WIDE), width);
  return [...asked, ...said, clip(hints, width)];
}

function hintsFor({ open, help, list, focus, guard, actions }: App, isWide: boolean): Hint[] {
  if (help) return [...(help.position ? [{ key: "↑↓", does: "scroll" }] : []), { key: "esc", does: "close" }];
  const inList = focus === "list";
  const isSettled = guard.isSettled(open?.approvalKey);
  const offered = actions.map((action) => ({ ...action, isDisabled: action.decision && !isSettled }));
  const first = offered.filter(({ isUrgent }) => isUrgent);
  const hints: (Hint | false | undefined)[] = [
    ...first,
    open && open.tab !== "diff" && open.run.changes.files > 0 && { key: "d", does: "diff" },
    open && (inList ? { key: "enter", does: isWide ? "scroll" : "open" } : { key: "esc", does: "list" }),
    !inList && list.nextNeedingUser() && { key: "w", does: "next waiting" },
    ...(inList ? offered.filter(({ key }) => key === "n") : []),
    ...offered.filter((action) => !first.includes(action) && !(inList && action.key === "n")),
    open && { key: "tab", does: "tabs" },
    { key: "q", does: "quit" },
    { key: "?", does: "help" },
  ];
  return hints.filter((hint) => typeof hint === "object");
}
