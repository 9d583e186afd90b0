import { FailurePause, type Pause } from "../../contract/pause.ts";
import type { Remedy } from "../../contract/remedies.ts";
import type { Processes, Program } from "../../workspace/processes.ts";

const OUTPUT_CHARS = 4000;
const ADVICE = "Ask for the pull request again once that is put right, or resume to go back to the merge gate.";

/** @param problem A sentence, with or without its full stop. */
export function failure(problem: string, output = "", remedy?: Remedy): Pause {
  const reason = `${problem.replace(/\.$/, "")}. ${ADVICE}\n\n${output.slice(-OUTPUT_CHARS)}`;
  return new FailurePause("pull_request_failed", reason.trim(), remedy);
}

/** Runs a program in the worktree, and gives all that it printed. */
export async function perform(processes: Processes, problem: string, program: Program): Promise<string> {
  const { exit, output } = await processes.read(program, "pull-request.txt");
  if (exit.code !== 0) throw failure(problem, output.trim() || `${program.command} ${exit.description}.`);
  return output;
}
