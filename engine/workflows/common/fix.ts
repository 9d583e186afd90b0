import { join } from "node:path";
import { LIMITS } from "../../contract/limits.ts";
import { Pause } from "../../contract/pause.ts";
import { checks } from "../../contract/stages/checks.ts";
import { listNames } from "../../contract/wording.ts";
import { readTraceEnd } from "../../store/traces.ts";
import { describeFailure, type CommandResult } from "../../workspace/processes.ts";
import { fullDiskOf, type Workspace } from "../../workspace/workspace.ts";

const OUTPUT_FOR_AGENT_BYTES = 16 * 1024;
const ADVICE = "Send it a hint, fix it in the worktree yourself, or resume for more attempts.";
const RED_ON_BASE_ADVICE = "Merge despite it, change the checks, or tell the agent to fix it.";
const AFTER_EDIT = "A check fails after your edit";
const IF_RED_ON_BASE =
  "Fix it if that is part of your task, or if your change adds to the failure. Otherwise change nothing and say so, and the user will decide.";

interface Fix {
  /** The command that failed, or null for a conflict. */
  check: string | null;
  /** These two are for a person, if the run pauses. */
  advice: string;
  problem: string;
  /** For the agent. */
  text: string;
}

/** @param remarks For a person, if the run pauses. */
export function handOverFailure(workspace: Workspace, result: CommandResult, remarks: string[] = []): Promise<void> {
  const { journal } = workspace;
  const output = readTraceEnd(journal.folder, result.call, OUTPUT_FOR_AGENT_BYTES);
  const whole =
    output.startsWith("…") && workspace.venue.isLocal
      ? `\n\nThe whole output is in ${join(journal.folder.store.root, result.output_file)}`
      : "";
  const { base, checks: results } = journal.run;
  const onBase = results.find(({ call }) => call === result.call)?.passed_on_base ?? null;
  const fact = onBase === null ? "" : `It ${onBase ? "passes" : "also fails"} on ${base}, without this change.`;
  const text = [describeFailure(result, output) + whole, onBase === false ? `${fact} ${IF_RED_ON_BASE}` : fact];
  return askForFix(workspace, {
    check: result.command,
    advice: [fact, ...remarks, onBase === false && remarks.length === 0 ? RED_ON_BASE_ADVICE : ADVICE].join(" ").trim(),
    problem: describeFailure(result),
    text: text.filter(Boolean).join("\n\n"),
  });
}

/** Gives the agent a turn to put something right, unless that turn would be wasted. */
function askForFix(workspace: Workspace, { check, advice, problem, text }: Fix): Promise<void> {
  const { journal } = workspace;
  const { fixes, last_fix, occasion } = checks.stateOf(journal.run);
  const fullDisk = fullDiskOf(workspace);
  if (fullDisk) throw fullDisk;
  const giveUp = (why: string): Pause =>
    new Pause(
      "checks_failed",
      `${why} ${advice}\n\n${problem}`,
      undefined,
      check === null ? "Conflicts remain" : undefined,
    );
  if (occasion === "edit" && check !== null) {
    throw new Pause(
      "checks_failed",
      `${AFTER_EDIT}. Undo it, take back more, or resume to have the agent fix this.\n\n${problem}`,
      undefined,
      AFTER_EDIT,
    );
  }
  if (occasion && check !== null) throw giveUp("A check fails, and the agent has not been told.");
  if (fixes > 0 && last_fix?.head === journal.run.head && last_fix.check === check) {
    throw giveUp("The agent was asked to fix this, and changed nothing.");
  }
  if (fixes >= LIMITS.fixAttempts) throw giveUp(`The agent could not fix this in ${LIMITS.fixAttempts} attempts.`);
  const kind = check === null ? "conflict" : "check_failure";
  return journal.write({ type: "message_queued", message: journal.nextId("m"), kind, by: "vibe", text });
}

/** @param lines One for each file, for the agent. */
export function askToResolve(workspace: Workspace, files: string[], lines: string[]): Promise<void> {
  const problem = `These files have conflicts: ${listNames(files)}.`;
  return askForFix(workspace, {
    check: null,
    advice: ADVICE,
    problem,
    text: lines.map((line) => `- ${line}`).join("\n"),
  });
}
