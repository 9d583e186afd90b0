import { drawnStatus, whyUpdateIsNeeded } from "../../engine/contract/later.ts";
import { isAtGate, type Run } from "../../engine/contract/run.ts";
import { describeStatus } from "../../engine/contract/status.ts";
import type { Status } from "../../engine/contract/values.ts";
import { describeKept } from "../../engine/contract/warnings.ts";
import { formatDuration, formatUsage, shortCommit } from "../../engine/contract/wording.ts";
import type { Context } from "../context.ts";
import { printableLine, printableLines } from "../terminal/printable.ts";
import { cyan, dim, green, indent, plain, red, yellow, type Style } from "../terminal/style.ts";
import { table } from "../terminal/table.ts";

const STATUS_STYLES: Record<Status, Style> = {
  draft: plain,
  queued: dim,
  running: cyan,
  waiting: yellow,
  paused: yellow,
  interrupted: red,
  failed: red,
  cancelled: plain,
  done: green,
};

export function inStatusColour(run: Run, text: string): string {
  return (run.outcome === "discarded" ? plain : STATUS_STYLES[drawnStatus(run)])(printableLine(text));
}

export function spending(run: Run): string {
  return printableLine([formatDuration(run.active_ms), ...formatUsage(run.usage)].join(", "));
}

/** Where a run stands, why, and what to type next. */
export function standing(run: Run, context: Context): string[] {
  const merged =
    run.merged_commit && !run.revert_commit ? ` into ${run.base} as ${shortCommit(run.merged_commit)}` : "";
  const details = run.reason ? printableLines(run.reason) : [];
  if (run.revert_commit) details.push(printableLine(`${shortCommit(run.revert_commit)} on ${run.base} takes it back.`));
  if (run.pull_request) details.push(printableLine(run.pull_request.url));
  if (run.outcome === "discarded" && run.kept_ref) details.push(`Its work is kept at ${printableLine(run.kept_ref)}.`);
  if (run.status === "done") details.push(...run.kept_files.map((kept) => printableLine(describeKept(kept))));
  const why = whyUpdateIsNeeded(run);
  if (why) details.push(printableLine(why));
  return [
    inStatusColour(run, `${run.id}: ${describeStatus(run)}${merged}`) + (merged && dim(` (${spending(run)})`)),
    ...indent(details),
    ...suggestions(nextSteps(run), context),
  ];
}

/** Commands without their `vibe`, and what each does. */
export function suggestions(meanings: Record<string, string>, context: Context): string[] {
  const rows = Object.entries(meanings).map(([words, meaning]) => [
    printableLine(context.suggest(words)),
    dim(meaning),
  ]);
  return indent(table(rows));
}

export function nextSteps(run: Run): Record<string, string> {
  const { id } = run;
  if (whyUpdateIsNeeded(run)) return {};
  const gate = run.approvals[0]?.kind;
  switch (run.status) {
    case "draft":
      return { [`start ${id}`]: "start it" };
    case "waiting":
      if (!isAtGate(run)) return { [`approve ${id}`]: "allow it", [`reject ${id}`]: "deny it" };
      if (gate !== "merge") {
        return {
          [`${gate} ${id}`]: "read it",
          [`approve ${id}`]: "go on with it",
          [`reject ${id} --reason TEXT`]: "ask for changes",
        };
      }
      return {
        [`diff ${id}`]: "see the change",
        [`approve ${id}`]: "merge it",
        [`reject ${id} --reason TEXT`]: "ask for changes",
      };
    case "paused":
      if (run.reason_code === "budget")
        return { [`budget ${id} --max-tokens N`]: "raise it; also --max-cost, --max-minutes" };
      if (run.reason_code === "sign_in" && !run.settings.profile)
        return { [`launch --run ${id} --sign-in`]: "sign in, and carry on", [`resume ${id}`]: "try again" };
      if (run.reason_code === "conflict")
        return { [`send ${id} TEXT`]: "say which side to take", [`resume ${id}`]: "go on to the merge gate" };
      if (run.reason_code === "setup_failed" || run.reason_code === "locked")
        return { [`resume ${id}`]: "try again", [`discard ${id}`]: "drop it" };
      if (run.reason_code === "in_terminal") return { [`resume ${id}`]: "take it back" };
      if (run.reason_code === "pull_request_failed")
        return { [`pr ${id}`]: "try again", [`resume ${id}`]: "go back to the merge gate" };
      return {
        [`send ${id} TEXT`]: "tell the agent what to do",
        [`resume ${id}`]: "try again",
        [`discard ${id}`]: "drop it",
      };
    case "interrupted":
    case "failed":
    case "cancelled":
      return { [`resume ${id}`]: "carry on", [`discard ${id}`]: "drop it" };
    default:
      return run.outcome === "discarded" ? { [`undo ${id}`]: "bring it back" } : {};
  }
}
