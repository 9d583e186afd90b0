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
/** From this height on, a wide screen has a row of keys for the run, and another for getting around. */
const TALL = 20;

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
  const isWide = width + 2 >= WIDE;
  const hints = dialog ? [dialog.hints] : hintsFor(app, isWide, isWide && height + 2 >= TALL);
  const rows = isBusy ? [dim("Sending…")] : hints.map((row) => hintsRow(row, width));
  return [...asked, ...said, ...rows.map((row) => clip(row, width))];
}

function hintsFor({ open, help, list, focus, guard, actions }: App, isWide: boolean, hasTwoRows: boolean): Hint[][] {
  if (help) return [[...(help.position ? [{ key: "↑↓", does: "scroll" }] : []), { key: "esc", does: "close" }]];
  const inList = focus === "list";
  const isSettled = guard.isSettled(open?.approvalKey);
  const offered = actions.map((action) => ({ ...action, isDisabled: action.decision && !isSettled }));
  const own = offered.filter(({ key }) => key !== "n");
  const around = [
    open && open.tab !== "diff" && open.run.changes.files > 0 && { key: "d", does: "diff" },
    open && (inList ? { key: "enter", does: isWide ? "scroll" : "open" } : { key: "esc", does: "list" }),
    !inList && list.nextNeedingUser() && { key: "w", does: "next waiting" },
    offered.find(({ key }) => key === "n"),
  ].filter((hint) => typeof hint === "object");
  const last = [
    ...(open ? [{ key: "tab", does: "tabs" }] : []),
    { key: "q", does: "quit" },
    { key: "?", does: "help" },
  ];
  if (own.length > 0 && hasTwoRows) return [own, [...around, ...last]];
  return [[...own.filter(({ isWayOn }) => isWayOn), ...around, ...own.filter(({ isWayOn }) => !isWayOn), ...last]];
}
