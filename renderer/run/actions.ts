import { VibeError } from "../../engine/contract/errors.ts";
import type { Run } from "../../engine/contract/run.ts";
import { count } from "../../engine/contract/wording.ts";
import { seam } from "../connection/bridge.ts";
import { useAction, type Action } from "../connection/queries.ts";
import { useComments } from "../review/comments.ts";
import { useSaved } from "../state/saved.ts";
import { confirm } from "../ui/confirm.tsx";

export function useCancel({ id }: Run): Action<void> {
  return useAction(async () => {
    try {
      await seam.call("cancel", { run: id });
    } catch (error) {
      if (!(error instanceof VibeError) || error.code !== "owner_unresponsive") throw error;
      const question = { title: `Run ${id} is not answering`, detail: error.message, action: "End its process" };
      if (await confirm(question)) await seam.call("cancel", { run: id, force: true });
    }
  });
}

export function useDiscard({ id, branch }: Run): Action<void> {
  const detail = branch
    ? "It ends without merging, and its worktree is removed. Its commits and edits are kept, and you can bring it back."
    : "It moves to Done, from where you can bring it back.";
  return useAction(async () => {
    if (await confirm({ title: `Discard ${id}?`, detail, action: "Discard" })) await seam.call("discard", { run: id });
  });
}

export function useCommitMessage({ uuid }: Run): [string, (message: string) => void] {
  return useSaved(`${uuid}/commit-message`, "");
}

export function useMerge(run: Run, approval: string): Action<void> {
  const [message] = useCommitMessage(run);
  const unsent = useComments(run).written.length;
  const question = {
    title: "Merge without sending your comments?",
    detail: `The agent has not seen your ${count(unsent, "line comment")}. Merging drops what you wrote.`,
    action: "Merge anyway",
  };
  return useAction(async () => {
    if (unsent > 0 && !(await confirm(question))) return;
    await seam.call("approve", { run: run.id, approval, commit_message: message.trim() || undefined });
  });
}
