// How the window does each of a run's actions. Which ones a run has, and their words, come from the contract.
import {
  CircleStop,
  Columns3,
  Eye,
  EyeOff,
  Gauge,
  GitMerge,
  GitPullRequest,
  ListChecks,
  LogIn,
  MessageSquare,
  Play,
  RefreshCw,
  Rewind,
  RotateCw,
  SquareTerminal,
  Trash2,
  Undo2,
  type LucideIcon,
} from "lucide-react";
import { actionsOf, type ActionId, type RunAction } from "../../engine/contract/actions.ts";
import { VibeError } from "../../engine/contract/errors.ts";
import { deliveryOf, remoteBranchOf } from "../../engine/contract/parts/published.ts";
import { openRivals, runsOfTask } from "../../engine/contract/race.ts";
import type { Run } from "../../engine/contract/run.ts";
import { count, revealHidden } from "../../engine/contract/wording.ts";
import { launchAgent, openSignIn } from "../agents/launch.ts";
import { useRunsOf } from "../compare/race.ts";
import { seam } from "../connection/bridge.ts";
import { useAction, useAgentName, useOperation, type Action } from "../connection/queries.ts";
import { useComments } from "../review/comments.ts";
import { runCommand, useCommand } from "../state/commands.ts";
import { navigate } from "../state/route.ts";
import { useFeed } from "../state/runs.ts";
import { useSaved, type SetSaved } from "../state/saved.ts";
import { isSettled } from "../state/settling.ts";
import { useParent } from "../subtasks/use-subtasks.ts";
import { confirm } from "../ui/confirm.tsx";

interface Way {
  icon?: LucideIcon;
  /** Missing where a card, a form or a dialog has more to ask. That offers the command with the action's id. */
  perform?: (run: Run, action: RunAction, agentName: string) => Promise<unknown> | void;
  isInMenu?: boolean;
}

export const WAYS: Record<ActionId, Way> = {
  approve: {},
  merge_here: {},
  answer: {},
  reject: {},
  always_allow: { perform: ({ id }, { approval = "" }) => seam.call("approve", { run: id, approval, always: true }) },
  allow_similar: {},
  edit_document: {},
  start: {},
  edit: {},
  sign_in: { icon: LogIn, perform: ({ id }) => openSignIn({ run: id }) },
  resume: { icon: Play, perform: ({ id }) => seam.call("resume", { run: id }) },
  follow_up: { icon: MessageSquare },
  carry_on: {},
  controls: {},
  send_now: {},
  stop: { perform: ({ id }) => seam.call("stop", { run: id }) },
  cancel: { icon: CircleStop, perform: cancel, isInMenu: true },
  compare: { icon: Columns3, perform: ({ task }) => navigate({ screen: "compare", task }) },
  discard_rivals: { icon: Trash2, perform: discardRivals },
  pull_request: { icon: GitPullRequest, isInMenu: true },
  merge_pull_request: { icon: GitMerge, isInMenu: true },
  sync: { icon: RefreshCw, perform: ({ id }) => seam.call("sync", { run: id }), isInMenu: true },
  follow: { icon: Eye, perform: ({ id }) => seam.call("pr", { run: id, follow: true }) },
  unfollow: { icon: EyeOff, perform: ({ id }) => seam.call("pr", { run: id, follow: false }), isInMenu: true },
  check: { icon: RotateCw, perform: ({ id }) => seam.call("check", { run: id }), isInMenu: true },
  edit_checks: { icon: ListChecks, isInMenu: true },
  despite_checks: { icon: GitMerge, isInMenu: true },
  rewind: { icon: Rewind, isInMenu: true },
  budget: { icon: Gauge, isInMenu: true },
  launch: { icon: SquareTerminal, perform: ({ id, agent }, _action, name) => launchAgent(agent, name, id) },
  discard: { icon: Trash2, perform: ({ id }) => seam.call("discard", { run: id }), isInMenu: true },
  undo: { icon: Undo2, perform: ({ id }) => seam.call("undo", { run: id }) },
};

export function useRunActions(run: Run): RunAction[] {
  const race = useRunsOf(run.task);
  // Every button asks, so the answer is kept until the project is refreshed.
  const { data: agents = [] } = useOperation("agents", {}, { version: "kept" });
  return actionsOf(run, { race, agents, parent: useParent(run) });
}

/** Undefined while the run doesn't allow it. */
export function useRunAction(run: Run, id: ActionId): RunAction | undefined {
  return useRunActions(run).find((action) => action.id === id);
}

/** Offers the command for an action that a card or a form does itself, while the run allows it. */
export function useActionCommand(run: Run, id: ActionId, perform: (() => void) | false): void {
  const action = useRunAction(run, id);
  useCommand(id, action?.label ?? "", action !== undefined && perform && onceRead(action, perform));
}

/** An answer to an approval does nothing until the user has had time to read it. */
export function onceRead({ approval }: RunAction, perform: () => void): () => void {
  return () => {
    if (approval === undefined || isSettled()) perform();
  };
}

/** The scope of the answers to one approval, of which only one may be under way. A race's runs can't both merge. */
export function answering({ task, uuid, approvals }: Run, approval: string): string {
  return approvals.find(({ id }) => id === approval)?.kind === "merge" ? `gate of task ${task}` : `${uuid}/${approval}`;
}

export function usePerform(run: Run, action: RunAction): Action<void> {
  const agentName = useAgentName(run.agent);
  const { id, approval, confirmation } = action;
  const { perform } = WAYS[id];
  const own = useAction(
    async () => {
      if (confirmation?.askedFor !== "all" || (await confirm(confirmation))) await perform?.(run, action, agentName);
    },
    approval ? answering(run, approval) : `${run.uuid}/${id}`,
  );
  return perform ? own : { run: () => runCommand(id), pending: false };
}

async function cancel({ id }: Run): Promise<void> {
  try {
    await seam.call("cancel", { run: id });
  } catch (error) {
    if (!(error instanceof VibeError) || error.code !== "owner_unresponsive") throw error;
    const question = { title: `Run ${id} is not answering`, detail: error.message, action: "End its process" };
    if (await confirm(question)) await seam.call("cancel", { run: id, force: true });
  }
}

async function discardRivals({ task }: Run): Promise<void> {
  const race = runsOfTask(useFeed.getState().runs.values(), task);
  for (const run of openRivals(race)) await seam.call("discard", { run });
}

/** Null until the user edits it. An empty one leaves the message that the gate proposes. */
export function useCommitMessage(run: Run): [string | null, SetSaved<string | null>] {
  // Each push is a commit of its own.
  const tip = remoteBranchOf(run)?.tip;
  return useSaved<string | null>(`${run.uuid}/commit-message${tip ? `/${tip}` : ""}`, null);
}

/**
 * The yes at a merge gate that needs no form: it merges into the local base, or pushes to the branch that the run has.
 *
 * @param unread The gate's warnings, on a screen that doesn't show them.
 */
export function useMerge(run: Run, approval: string, unread: string[] = []): Action<void> {
  const [message] = useCommitMessage(run);
  const comments = useComments(run);
  const delivery = deliveryOf(run);
  // After a push they can still be sent.
  const unsent = delivery === "push" ? 0 : comments.written.length;
  const dropping = `The agent has not seen your ${count(unsent, "line comment")}. Merging drops what you wrote.`;
  const question = {
    title: unread.length > 0 ? `Merge ${run.id} into ${run.base}?` : "Merge without sending your comments?",
    detail: [...unread.map(revealHidden), ...(unsent > 0 ? [dropping] : [])].join("\n\n"),
    action: "Merge anyway",
  };
  return useAction(
    async () => {
      if (question.detail && !(await confirm(question))) return;
      const commit_message = message?.trim() || undefined;
      await seam.call("approve", {
        run: run.id,
        approval,
        commit_message,
        merge_here: delivery === "open" || undefined,
      });
      if (delivery !== "push") comments.forgetSent();
    },
    answering(run, approval),
  );
}
