// The steps before any stage has a run: it waits for a time or for other runs, and then begins.
import { holdOn } from "../../contract/due.ts";
import type { NewEvent } from "../../contract/events.ts";
import { Pause } from "../../contract/pause.ts";
import type { Run } from "../../contract/run.ts";
import { gate } from "../../contract/stages/gate.ts";
import { isBoundForForge } from "../../contract/stages/source.ts";
import { footingOf } from "../../contract/stages/stack.ts";
import { listNames } from "../../contract/wording.ts";
import { changedFiles } from "../../git/diff.ts";
import type { Git } from "../../git/git.ts";
import { hasCommit, isAncestor } from "../../git/repository.ts";
import { sections } from "../../session/template.ts";
import { documentText, wholeText } from "../../store/attachments.ts";
import { loadRuns, loadSubtasks } from "../../store/other-runs.ts";
import { lookBelow } from "./below.ts";
import { begin } from "../../workspace/prepare.ts";
import type { Workspace } from "../../workspace/workspace.ts";

const FILES_NAMED = 30;
const MESSAGE_CHARS = 2000;

export async function awaitTurn(workspace: Workspace): Promise<void> {
  const { journal, git } = workspace;
  const { run, folder } = journal;
  const others = await loadRuns(folder.store, (id) => [run.parent, run.settings.stacked_on, ...run.after].includes(id));
  const hold = holdOn(run, (id) => others.get(id), Date.now());
  if (hold) throw hold;
  if (!isBoundForForge(run.settings))
    for (const other of run.after.flatMap((id) => others.get(id) ?? [])) await requirePulled(git, run, other);
  await journal.write(...(await endOfWait(workspace)));
}

export function beginRun(workspace: Workspace): Promise<void> {
  return begin(workspace, footingOf(workspace.journal.run));
}

/** A subtask is told the whole, as it is when its turn comes. */
export async function endOfWait(workspace: Workspace, by?: string): Promise<NewEvent[]> {
  const { journal, git } = workspace;
  const {
    run,
    folder: { store },
  } = journal;
  const [parent] = run.parent ? (await loadRuns(store, (id) => id === run.parent)).values() : [];
  if (!parent || run.queue.some(({ kind }) => kind === "subtask_context"))
    return [...(await lookBelow(workspace)), { type: "wait_ended", by }];
  const folder = store.locate(parent.id);
  const ended = [...(await loadSubtasks(store, parent)).values()].filter(({ status }) => status === "done");
  const text = sections({
    "The whole task": wholeText(folder, parent.prompt, parent.prompt_file),
    "The whole plan": documentText(folder, parent.documents.plan),
    "What the earlier subtasks did": (await Promise.all(ended.map((other) => describeEnded(git, other)))).join("\n\n"),
  });
  return [
    { type: "message_queued", message: journal.nextId("m"), kind: "subtask_context", by: "vibe", text },
    { type: "wait_ended", by },
  ];
}

async function describeEnded(git: Git, run: Run): Promise<string> {
  const { title, merged_commit: commit } = run;
  if (!commit) return `${title}: the user dropped it, so none of its work is here.`;
  const paths = (await changedFiles(git, `${commit}^`, commit)).map(({ path }) => path);
  const words = gate.stateOf(run).proposed_message?.slice(0, MESSAGE_CHARS).replace(/^/gm, "> ");
  return `${title}: merged, and changed ${listNames(paths, FILES_NAMED)}.${words ? `\n${words}` : ""}`;
}

/** What was merged on a forge is not in the local base until the user pulls. */
async function requirePulled(
  git: Git,
  { base }: Run,
  { id, merged_commit, pull_request, base: theirs }: Run,
): Promise<void> {
  if (!merged_commit || !pull_request || theirs !== base) return;
  if ((await hasCommit(git, merged_commit)) && (await isAncestor(git, merged_commit, `refs/heads/${base}`))) return;
  throw new Pause(
    "after_failed",
    `${id} was merged on its forge, and your ${base} doesn't have it yet. Pull, then start this run.`,
    undefined,
    `Pull ${base} first`,
  );
}
