// The three stops of a run whose change is all on its pull request. News from the forge can end each.
import { pullRequestName } from "../../contract/forge-wording.ts";
import { LIMITS } from "../../contract/limits.ts";
import { failingJobs, remoteBranchOf } from "../../contract/parts/published.ts";
import { Pause } from "../../contract/pause.ts";
import { news } from "../../contract/stages/news.ts";
import { enterPhase, leavePhase } from "../../contract/transitions.ts";
import { capitalized, listNames } from "../../contract/wording.ts";
import type { Journal } from "../../store/journal.ts";

const LAST_WORDS_CHARS = 2000;

export async function wait(journal: Journal): Promise<never> {
  journal.append(...enterPhase(journal.run, "merge"));
  journal.append(...leavePhase(journal.run, true));
  throw new Pause("pull_request", "Red CI, a review or a conflict sets the agent going again.");
}

export async function pauseRed(journal: Journal, lastWords: string): Promise<never> {
  const { run } = journal;
  const failed = `${listNames(failingJobs(run).map(({ name }) => name))} failed on ${pullRequestName(run)}.`;
  const isUnchanged = news.stateOf(run).handed?.commit === remoteBranchOf(run)?.tip;
  const why = isUnchanged
    ? "The agent was asked to fix that, and changed nothing."
    : `The agent could not fix CI in ${LIMITS.fixAttempts} attempts.`;
  const advice = "Send it a hint, resume for more attempts, or run the job again on the forge.";
  const words = isUnchanged && lastWords ? ` It said:\n\n${lastWords.slice(-LAST_WORDS_CHARS)}` : "";
  journal.append(...enterPhase(run, "merge"));
  throw new Pause("ci_failed", `${failed} ${why} ${advice}${words}`);
}

export async function pauseClosed(journal: Journal): Promise<never> {
  const fact = `${capitalized(pullRequestName(journal.run))} was closed without being merged.`;
  journal.append(...enterPhase(journal.run, "merge"));
  throw new Pause("pull_request_closed", `${fact} Reopen it on the forge, open another, or discard the run.`);
}
