import commitMessage from "../../../resources/prompts/commit-message.md?raw";
import nextCommitMessage from "../../../resources/prompts/next-commit-message.md?raw";
import pushed from "../../../resources/prompts/pushed.md?raw";
import replies from "../../../resources/prompts/replies.md?raw";
import subtasksEnded from "../../../resources/prompts/subtasks-ended.md?raw";
import type { NewEvent } from "../../contract/events.ts";
import { checkout } from "../../contract/parts/checkout.ts";
import { commentsThatAre } from "../../contract/parts/discussion.ts";
import { remoteBranchOf } from "../../contract/parts/published.ts";
import { Pause } from "../../contract/pause.ts";
import type { Run } from "../../contract/run.ts";
import { enterPhase } from "../../contract/transitions.ts";
import { listNames } from "../../contract/wording.ts";
import type { Conversation } from "../../session/conversation.ts";
import type { Order } from "../../session/prompts.ts";
import { fill, sections } from "../../session/template.ts";
import { nameLeftOut } from "../../workspace/strays.ts";
import type { Workspace } from "../../workspace/workspace.ts";
import { proposalIn } from "../common/commit-message.ts";
import { takeTurn } from "../common/take-turn.ts";
import { repliesIn } from "./replies.ts";
import { takeBackNews } from "./take-back-news.ts";

const LAST_WORDS_CHARS = 2000;

export async function turn(workspace: Workspace, builder: Conversation): Promise<void> {
  const { journal } = workspace;
  journal.append(...enterPhase(journal.run, "build"));
  await takeTurn(workspace, builder, { ...orderFor(journal.run), hear: (words) => heard(journal.run, words) });
}

function heard(run: Run, words: string): NewEvent[] {
  const text = run.settings.propose_message && proposalIn(words);
  const drafts = repliesIn(words, commentsThatAre(run, "sent"));
  return text ? [{ type: "commit_message_proposed", text }, ...drafts] : drafts;
}

function orderFor(run: Run): Order {
  const examples = checkout
    .stateOf(run)
    .subjects.map((subject) => `> ${subject}`)
    .join("\n");
  const style = examples && `Write it in the style of this repository's latest commits:\n\n${examples}`;
  const isPushed = remoteBranchOf(run) !== null;
  return {
    news: [subtaskNews(run), isPushed && pushedNews(run), takeBackNews(run)].filter(Boolean).join("\n\n"),
    instructions: sections({ "This project's instructions": run.settings.instructions?.build }),
    postscript: run.settings.propose_message && !isPushed ? fill(commitMessage, { style }) : undefined,
  };
}

function subtaskNews({ subtasks }: Run): string {
  const list = subtasks.map(({ title, outcome }) => `- ${title}: ${outcome}`).join("\n");
  return list && fill(subtasksEnded, { list });
}

function pushedNews(run: Run): string {
  return fill(pushed, {
    message: run.settings.propose_message ? nextCommitMessage.trim() : "",
    replies: commentsThatAre(run, "sent").length > 0 ? replies.trim() : "",
  });
}

export async function pauseUnchanged(workspace: Workspace, lastWords: string): Promise<never> {
  const leftOut = await nameLeftOut(workspace);
  const fact =
    leftOut.length > 0
      ? `Nothing that can land has changed, only ${listNames(leftOut)}.`
      : "The agent changed nothing.";
  const words = lastWords.length > LAST_WORDS_CHARS ? `…${lastWords.slice(-LAST_WORDS_CHARS)}` : lastWords;
  throw new Pause("no_changes", `${fact}${words && ` It said:\n\n${words}`}`);
}
