import { isAbsolute, posix, relative } from "node:path";
import continueTemplate from "../../../resources/prompts/review-continue.md?raw";
import repairTemplate from "../../../resources/prompts/review-repair.md?raw";
import reviewTemplate from "../../../resources/prompts/review.md?raw";
import { LIMITS } from "../../contract/limits.ts";
import { Pause } from "../../contract/pause.ts";
import { unsentDenials } from "../../contract/run.ts";
import { review } from "../../contract/stages/review.ts";
import { enterPhase, leavePhase } from "../../contract/transitions.ts";
import type { Finding } from "../../contract/values.ts";
import { describeFinding, startOf } from "../../contract/wording.ts";
import { readablePatchOf } from "../../git/diff.ts";
import { requestsOf } from "../../session/brief.ts";
import { Conversation } from "../../session/conversation.ts";
import { fill, sections } from "../../session/template.ts";
import { documentText, wholeText } from "../../store/attachments.ts";
import { checkpoint } from "../../workspace/checkpoint.ts";
import type { Workspace } from "../../workspace/workspace.ts";
import { takeTurn } from "../common/take-turn.ts";
import { readVerdict, type Verdict } from "./verdict.ts";

const DIFF_CHARS = 100_000;

/** Has the run's head reviewed in a fresh conversation, and hands any objections to the builder. */
export async function haveReviewed(workspace: Workspace, reviewer: Conversation): Promise<void> {
  const { journal } = workspace;
  journal.append(...enterPhase(journal.run, "review"));
  const { head, settings } = journal.run;
  const verdict = await askReviewer(workspace, reviewer);
  const { approved, summary } = verdict;
  const findings = verdict.findings.map((finding) => ({
    ...finding,
    path: finding.path && fromTop(reviewer.cwd, finding.path),
  }));
  const agent = settings.reviewer ?? settings.agent;
  journal.append({ type: "review_finished", commit: head ?? "", agent, approved, summary, findings });
  if (approved) return journal.write(...leavePhase(journal.run, true));

  const text = describe(summary, findings);
  if (review.stateOf(journal.run).rounds >= LIMITS.reviewRounds) {
    const advice = "Resume to judge it yourself at the merge gate, or send the agent a message.";
    throw new Pause(
      "review_failed",
      `The reviewer still objects after ${LIMITS.reviewRounds} rounds of fixes. ${advice}\n\n${text}`,
    );
  }
  await journal.write({ type: "message_queued", message: journal.nextId("m"), kind: "findings", by: "vibe", text });
}

async function askReviewer(workspace: Workspace, reviewer: Conversation): Promise<Verdict> {
  const ask = async (text: string): Promise<ReturnType<typeof readVerdict>> => {
    await takeTurn(workspace, reviewer, { text });
    if (unsentDenials(workspace.journal.run).length > 0) return ask(fill(continueTemplate, {}));
    return readVerdict(reviewer.lastWords);
  };
  try {
    const first = await ask(await requestFor(workspace));
    const answer = "problem" in first ? await ask(fill(repairTemplate, first)) : first;
    if (!("problem" in answer)) return answer;
    throw new Pause(
      "review_unreadable",
      `The reviewer's verdict could not be read, twice. Resume for a new review.\n\n${answer.problem}`,
    );
  } finally {
    await reviewer.close();
    await checkpoint(workspace, "agent");
  }
}

async function requestFor({ journal: { folder, run }, git }: Workspace): Promise<string> {
  const patch = await readablePatchOf(git, run.base_commit ?? "", run.head ?? "");
  const rest = patch.length > DIFF_CHARS ? `\n\n[Cut short. For the whole, run: git diff ${run.base_commit} HEAD]` : "";
  const context = sections({
    "The task": wholeText(folder, run.prompt, run.prompt_file),
    "The spec": documentText(folder, run.documents.spec),
    "The plan": documentText(folder, run.documents.plan),
    "Later requests": await requestsOf(folder, run),
    "What the last review found":
      run.review?.approved === false ? describe(run.review.summary, run.review.findings) : "",
    "This project's instructions": run.settings.instructions?.review,
    "The change": startOf(patch, DIFF_CHARS) + rest,
  });
  return fill(reviewTemplate, { context });
}

function describe(summary: string, findings: Finding[]): string {
  const lines = findings.map((finding) => `- ${describeFinding(finding)}`);
  return [summary, lines.join("\n")].filter(Boolean).join("\n\n");
}

/** The path as a diff names it, so that the finding can be shown on its line. */
function fromTop(worktree: string, path: string): string {
  return posix.normalize((isAbsolute(path) ? relative(worktree, path) : path).replaceAll("\\", "/"));
}
