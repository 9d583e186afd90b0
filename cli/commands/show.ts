import type { Command } from "commander";
import { describeBudget, spentBy } from "../../engine/contract/budget.ts";
import { UNWATCHED } from "../../engine/contract/due.ts";
import type { Following } from "../../engine/contract/forge-operations.ts";
import { describeAsking } from "../../engine/contract/forge-wording.ts";
import { whyUnanswerable } from "../../engine/contract/later.ts";
import { isEffort } from "../../engine/contract/offers.ts";
import { describeUsageLimit, percentOf } from "../../engine/contract/parts/gauges.ts";
import { isFollowing } from "../../engine/contract/parts/published.ts";
import { waitsItsTurn, type Run } from "../../engine/contract/run.ts";
import { describePlace, describeWorktreeCopy } from "../../engine/contract/runner-wording.ts";
import type { Seam } from "../../engine/contract/seam.ts";
import { isUp } from "../../engine/contract/services.ts";
import type { Context } from "../context.ts";
import { examples, REF_HELP } from "../help.ts";
import { print, printJson, warn } from "../terminal/print.ts";
import { printableLine, printableLines } from "../terminal/printable.ts";
import { bold, dim, indent } from "../terminal/style.ts";
import { table } from "../terminal/table.ts";
import { approvalLines } from "../views/approval.ts";
import { changeSummary } from "../views/changes.ts";
import { checkLines, resultLines } from "../views/checks.ts";
import { allSteps } from "../views/next-steps.ts";
import { conflictLines, reviewSummary } from "../views/review.ts";
import { inStatusColour, spending, standing } from "../views/status.ts";
import { subtaskLines } from "../views/subtasks.ts";
import { waitsFor } from "../../engine/contract/stages/stack.ts";

const PROMPT_LINES = 12;
const TODO_MARKS = { pending: "[ ]", in_progress: "[>]", completed: "[x]" };

export function addShow(program: Command, context: Context): void {
  program
    .command("show")
    .argument("<ref>", REF_HELP)
    .summary("show where a run stands")
    .description("Shows a run's state, what it is waiting for, and what you can do next.")
    .addHelpText("after", examples({ "vibe show 3a": "for reading", "vibe show 3a --json": "the run object" }))
    .action(async (ref: string) => {
      const seam = await context.seam();
      const run = await seam.call("show", { run: ref });
      if (run.warning) warn(run.warning);
      if (context.json) return printJson(run);
      const heading = [bold(printableLine(run.title)), ...promptLines(run)];
      const [pending, race, agents, following, subtasks, watcher, parent] = await Promise.all([
        pendingLines(seam, run),
        // Neither a damaged rival nor a broken list of agents is a reason to hide the run.
        seam.call("compare", { task: run.task }).catch(() => []),
        seam.call("agents", {}).catch(() => []),
        isFollowing(run) ? seam.call("following", { run: run.id }) : undefined,
        run.subtasks.length > 0
          ? seam.call("list", {}).then((runs) => runs.filter((each) => each.parent === run.id))
          : [],
        waitsItsTurn(run) ? seam.call("watcher", {}) : undefined,
        run.parent ? seam.call("show", { run: run.parent }).catch(() => undefined) : undefined,
      ]);
      const steps = allSteps(run, { race, agents, parent });
      const unwatched =
        watcher?.is_watched === false ? [`${UNWATCHED} Or run: ${context.suggest("resume --all")}`, ""] : [];
      print([
        ...heading,
        "",
        ...facts(run, following, subtasks),
        "",
        ...pending,
        ...unwatched,
        ...standing(run, context, steps),
      ]);
    });
}

function promptLines({ prompt, title }: Run): string[] {
  if (prompt.trim() === title) return [];
  const lines = printableLines(prompt.trim());
  return indent(lines.length > PROMPT_LINES ? [...lines.slice(0, PROMPT_LINES), "…"] : lines);
}

function facts(run: Run, following: Following | undefined, subtasks: Run[]): string[] {
  const model = run.session?.model ?? run.settings.model;
  const optional = (text: string | null | undefined): string[] => (text ? [printableLine(text)] : []);
  const work = {
    Changes: run.changes.files > 0 ? [changeSummary(run.changes)] : [],
    // A pause for a failing check has the evidence already.
    Checks: run.reason_code === "checks_failed" ? resultLines(run) : checkLines(run),
  };
  const values: Record<string, string[]> = {
    Status: [inStatusColour(run, run.status)],
    Agent: optional(model ? `${run.agent} (${model})` : run.agent),
    Effort: optional(run.settings.effort ?? run.options.find(isEffort)?.current),
    Runner: optional(describePlace(run)),
    Base: optional(run.base),
    "Stacked on": optional(waitsFor(run)),
    "Subtask of": optional(run.parent),
    After: optional(run.after.join(", ")),
    Subtasks: subtaskLines(subtasks),
    Issue: optional(run.settings.issue),
    Forge: optional(following && describeAsking(following, Date.now())),
    "Carries on": optional(run.settings.from ?? run.settings.session),
    "Carried on in": optional(run.carried_on_in.join(", ")),
    Branch: optional(run.status === "done" ? null : run.branch),
    Worktree: [...optional(run.worktree), ...optional(run.worktree && describeWorktreeCopy(run)).map(dim)],
    "Dev server": optional(isUp(run.dev) ? `${run.dev.url} (${run.dev.state})` : null),
    // The merge gate lists them itself.
    ...(run.approvals[0]?.kind !== "merge" && work),
    Review: run.review ? [reviewSummary(run.review)] : [],
    "To do": run.todo.map(({ status, content }) => `${TODO_MARKS[status] ?? "[?]"} ${printableLine(content)}`),
    Spent: run.active_ms > 0 ? [spending({ ...run, ...spentBy(run, subtasks) })] : [],
    Context: optional(run.context && `${percentOf(run.context)}% used`),
    Limit: optional(describeUsageLimit(run)),
    Budget: describeBudget(run, subtasks).map(printableLine),
  };
  return table(
    Object.entries(values).flatMap(([label, lines]) => lines.map((line, index) => [dim(index ? "" : label), line])),
  );
}

async function pendingLines(seam: Seam, run: Run): Promise<string[]> {
  // The merge gate lists them itself.
  const conflicts =
    run.approvals[0]?.kind === "merge" ? [] : conflictLines(await seam.call("conflicts", { run: run.id }));
  const cards = run.approvals
    .filter((approval) => !whyUnanswerable(approval))
    .map(async (approval) => [
      ...(await approvalLines(seam, run, approval)),
      ...(run.approvals.length > 1 ? [dim(`  --approval ${printableLine(approval.id)}`)] : []),
      "",
    ]);
  return [...conflicts, ...(await Promise.all(cards)).flat()];
}
