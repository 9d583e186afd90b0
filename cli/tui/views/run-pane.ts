import stringWidth from "string-width";
import { describeBudget } from "../../../engine/contract/budget.ts";
import { drawnPhases } from "../../../engine/contract/later.ts";
import type { Run } from "../../../engine/contract/run.ts";
import { onRunner } from "../../../engine/contract/runner-wording.ts";
import { phaseNameIn } from "../../../engine/contract/status.ts";
import { printableLine } from "../../terminal/printable.ts";
import { bold, dim, green } from "../../terminal/style.ts";
import { inStatusColour, spending } from "../../views/status.ts";
import type { OpenRun, Tab } from "../open-run.ts";
import { clip, fill, inverse, spread } from "../terminal/cells.ts";
import type { Size } from "../terminal/display.ts";
import { cardOf } from "./card.ts";
import { glyphOf } from "./sidebar.ts";

/** A lower pane has no row for the phases. */
const ROOMY_HEIGHT = 14;

const TAB_NAMES: Record<Tab, string> = {
  activity: "Activity",
  diff: "Diff",
  spec: "Spec",
  plan: "Plan",
  review: "Review",
  race: "Race",
  request: "Request",
};

export interface RunPane {
  rows: string[];
  /** How much of the pending approval the rows show. */
  shows: "nothing" | "part" | "all";
}

/** The selected run: its title, its tabs, the open tab, and a card with where it stands. */
export function runPane(open: OpenRun, { width, height }: Size): RunPane {
  const { run, tab, pager } = open;
  const title = clip(`${dim(run.id)} ${bold(printableLine(run.title))}`, width);
  const heading = height >= ROOMY_HEIGHT ? [title, phasesRow(run, width), ...budgetRows(run, width), ""] : [title];
  const room = height - heading.length - 1;
  const card = cardOf(open, { width, height: Math.max(2, Math.floor(room * 0.6)) });
  const bodyHeight = room - card.rows.length;
  const lines = open.linesOf(tab, width);
  const body = pager.view(lines ?? [dim("Reading…")], width, bodyHeight);
  const rows = [...heading, tabsRow(open, width), ...fill(body, bodyHeight), ...card.rows];
  return { rows, shows: tab === "request" && lines && pager.isAtEnd ? "all" : card.shows };
}

function phasesRow(run: Run, width: number): string {
  const phases = drawnPhases(run);
  const current =
    run.outcome === "merged" || run.outcome === "answered"
      ? phases.length
      : phases.findIndex((phase) => phase === run.phase);
  const steps = phases.map((phase, index) => {
    const name = printableLine(phaseNameIn(run, phase));
    if (index === current) return `${glyphOf(run)} ${inStatusColour(run, name)}`;
    return index < current ? `${green("✓")} ${dim(name)}` : dim(`· ${name}`);
  });
  const left = steps.join("  ");
  const agent = printableLine([run.agent, onRunner(run.settings)].filter(Boolean).join(" "));
  const sinceUpdate = run.status === "running" ? Math.max(0, Date.now() - Date.parse(run.updated_at)) : 0;
  const active_ms = run.active_ms + sinceUpdate;
  const facts = [...(active_ms > 0 ? [`${agent}, ${spending({ ...run, active_ms })}`] : []), agent];
  return spread(left, dim(facts.find((text) => stringWidth(`${left}  ${text}`) <= width) ?? ""), width);
}

function budgetRows(run: Run, width: number): string[] {
  const budget = run.status === "done" ? "" : describeBudget(run).join(" · ");
  return budget ? [clip(dim(printableLine(`Budget: ${budget}`)), width)] : [];
}

function tabsRow({ tabs, tab, pager }: OpenRun, width: number): string {
  const current = inverse(` ${TAB_NAMES[tab]} `);
  const all = tabs.map((each) => (each === tab ? current : dim(` ${TAB_NAMES[each]} `))).join("");
  const position = pager.position && ` ${pager.position}`;
  const names = stringWidth(all + position) < width ? all : current;
  return names + dim("─".repeat(Math.max(0, width - stringWidth(names + position))) + position);
}
