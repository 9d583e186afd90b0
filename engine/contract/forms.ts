// The words of the actions that ask for more than a yes, in whichever interface asks.
import { isWorking, type Run } from "./run.ts";
import { pullRequestOrderOf } from "./stages/pull-request.ts";
import type { Launch } from "./terminal-operations.ts";

export interface Form {
  title: string;
  detail: string;
  /** The label of the button that submits. */
  action: string;
}

export function budgetForm({ id }: Run): Form {
  return {
    title: `Budget of ${id}`,
    detail: "Reaching a limit pauses the run, and keeps its work. Cost is in the currency that the agent reports.",
    action: "Save",
  };
}

export function rewindForm(run: Run): Form {
  const stop = isWorking(run) ? "The agent is stopped. " : "";
  return {
    title: `Rewind ${run.id}`,
    detail: `${stop}The files go back to the end of the turn that you choose, and the agent is told. The later turns stay in this list, so you can return to them.`,
    action: "Rewind",
  };
}

export function pullRequestForm({ base }: Run): Form {
  return {
    title: "Open a pull request",
    detail: `Vibe pushes the change as one commit and opens it with gh, with the task, the plan and the checks as its text. Nothing is merged into ${base}.`,
    action: "Push and open",
  };
}

/** What a pull request's form starts with: the last try, if there was one. An empty remote is where the base is pushed. */
export function proposedPullRequest(run: Run): { title: string; branch: string; remote: string; draft: boolean } {
  return pullRequestOrderOf(run) ?? { title: run.title, branch: run.branch ?? "", remote: "", draft: false };
}

/** What to say once a run's agent, or its sign-in, is open in a terminal. */
export function describeLaunch(
  { agent, terminal, continues }: Pick<Launch, "agent" | "terminal" | "continues">,
  isSignIn: boolean,
): string {
  if (isSignIn) return `Opened the sign-in in ${terminal}.`;
  return `Opened ${agent} in ${terminal}.${continues ? "" : " The conversation is new, so tell it the task."}`;
}
