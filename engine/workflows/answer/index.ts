import question from "../../../resources/prompts/ask.md?raw";
import { isSlashCommand, messagesOfNextTurn } from "../../contract/parts/queue.ts";
import { Pause } from "../../contract/pause.ts";
import { answer } from "../../contract/stages/answer.ts";
import { enterPhase, finish } from "../../contract/transitions.ts";
import type { Conversation } from "../../session/conversation.ts";
import { cleanUpOrSay } from "../../workspace/clean-up.ts";
import type { Workspace } from "../../workspace/workspace.ts";
import { takeTurn } from "../common/take-turn.ts";
import { workOf } from "../work.ts";

export default workOf(answer, {
  steps: {
    reply: {
      needs: ["slot", "checkpoint"],
      keeps: ["agent"],
      perform: ({ workspace, session }) => reply(workspace, session.builder),
    },
    conclude: {
      perform: ({ workspace: { journal } }) =>
        journal.write(...finish(journal.run, { status: "done", outcome: "answered" })),
    },
  },
  recovery: { canWait: true, finish: giveUpWorktree },
});

async function reply(workspace: Workspace, builder: Conversation): Promise<void> {
  const { journal } = workspace;
  const isCommand = messagesOfNextTurn(journal.run).some(isSlashCommand);
  journal.append(...enterPhase(journal.run, "answer"));
  await takeTurn(workspace, builder, { postscript: question.trim() });
  if (!builder.lastWords && !isCommand && journal.run.queue.length === 0)
    throw new Pause("turn_incomplete", "The agent ended its turn without an answer. Resume to ask again.");
}

async function giveUpWorktree(workspace: Workspace): Promise<void> {
  await cleanUpOrSay(workspace, "The question is answered");
  await workspace.journal.write({ type: "worktree_removed" });
}
