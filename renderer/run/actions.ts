import { VibeError } from "../../engine/contract/errors.ts";
import type { Run } from "../../engine/contract/run.ts";
import { seam } from "../connection/bridge.ts";
import { useAction, type Action } from "../connection/queries.ts";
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
    ? "It ends without merging, and its worktree is removed. Its commits and edits are kept under a git ref."
    : "It moves to Done, and can't be started again.";
  return useAction(async () => {
    if (await confirm({ title: `Discard ${id}?`, detail, action: "Discard" })) await seam.call("discard", { run: id });
  });
}
