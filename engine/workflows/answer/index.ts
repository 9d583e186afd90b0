import question from "../../../resources/prompts/ask.md?raw";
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

function reply(workspace: Workspace, builder: Conversation): Promise<void> {
  workspace.journal.append(...enterPhase(workspace.journal.run, "answer"));
  return takeTurn(workspace, builder, { postscript: question.trim() });
}

async function giveUpWorktree(workspace: Workspace): Promise<void> {
  await cleanUpOrSay(workspace, "The question is answered");
  await workspace.journal.write({ type: "worktree_removed" });
}
