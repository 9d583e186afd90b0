import { join } from "node:path";
import { LIMITS } from "../../contract/limits.ts";
import { readTraceEnd } from "../../store/traces.ts";
import { fullDiskOf, type HeldRun } from "../../workspace/workspace.ts";
import { describeFailure, type CommandResult } from "../../workspace/processes.ts";
import { Pause } from "../step.ts";

const OUTPUT_FOR_AGENT_BYTES = 16 * 1024;
const ADVICE = "Send it a hint, fix it in the worktree yourself, or resume for more attempts.";

interface Fix {
  /** The command that failed, or null for a conflict. */
  check: string | null;
  /** For a person, if the run pauses. */
  problem: string;
  /** For the agent. */
  text: string;
}

export function handOverFailure(held: HeldRun, result: CommandResult): Promise<void> {
  const { project, journal } = held;
  const output = readTraceEnd(journal.folder, result.call, OUTPUT_FOR_AGENT_BYTES);
  const whole = output.startsWith("…") ? `\n\nThe whole output is in ${join(project.root, result.output_file)}` : "";
  const text = describeFailure(result, output) + whole;
  return askForFix(held, { check: result.command, problem: describeFailure(result), text });
}

/** Gives the agent a turn to put something right, unless that turn would be wasted. */
export function askForFix(held: HeldRun, { check, problem, text }: Fix): Promise<void> {
  const { journal } = held;
  const { head, progress } = journal.run;
  const fullDisk = fullDiskOf(held);
  if (fullDisk) throw fullDisk;
  if (progress.fixes > 0 && progress.last_fix?.head === head && progress.last_fix.check === check) {
    throw new Pause("checks_failed", `The agent was asked to fix this, and changed nothing. ${ADVICE}\n\n${problem}`);
  }
  if (progress.fixes >= LIMITS.fixAttempts) {
    throw new Pause(
      "checks_failed",
      `The agent could not fix this in ${LIMITS.fixAttempts} attempts. ${ADVICE}\n\n${problem}`,
    );
  }
  const kind = check === null ? "conflict" : "check_failure";
  return journal.write({ type: "message_queued", message: journal.nextId("m"), kind, by: "vibe", text });
}
