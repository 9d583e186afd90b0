import { readFileSync, statSync } from "node:fs";
import { resolve } from "node:path";
import { VibeError } from "../contract/errors.ts";
import type { Origin } from "../contract/history.ts";
import type { Parsed } from "../contract/operations.ts";
import type { Run } from "../contract/run.ts";
import { count } from "../contract/wording.ts";
import { blameLine, describeCommit } from "../git/blame.ts";
import { isTracked } from "../git/repository.ts";
import { wholeText } from "../store/attachments.ts";
import type { RunFolder } from "../store/layout.ts";
import { LogReader } from "../store/log-reader.ts";
import { ifExists, isInside, realPathOf } from "../system/files.ts";
import { listRuns } from "../runs/feed.ts";
import type { Project } from "../tasks/project.ts";
import type { RunManager } from "../runs/run-manager.ts";

/** `git merge --squash` indents the messages that it gathers. */
const TRAILER = /^\s*Vibe-(Run|Undo): ([0-9a-f-]{36})\s*$/gm;
const NO_RUN = { uuid: null, undo: false, run: null, prompts: [], approval: null };

/** Follows a line to its commit by git's blame, and from the commit's trailer to the run. */
export async function originOf(runs: RunManager, { path: given, line }: Parsed<"why">): Promise<Origin> {
  const { git, store } = runs.project;
  const place = await readLine(runs.project, given, line);
  const { commit: id, ...then } = await blameLine(git, place.path, line);
  if (!id) return { ...place, commit: null, ...NO_RUN };

  const { message, ...facts } = await describeCommit(git, id);
  const commit = { id, ...facts, ...then };
  // The message also holds the prompt, which can say anything. Vibe's own trailer comes after it.
  const [, kind, uuid] = [...message.matchAll(TRAILER)].at(-1) ?? [];
  if (!uuid) return { ...place, commit, ...NO_RUN };

  const run = (await listRuns(runs)).runs.find((candidate) => candidate.uuid === uuid) ?? null;
  const story = run && (await storyOf(store.locate(run.id), run));
  return { ...place, commit, ...NO_RUN, uuid, undo: kind === "Undo", run, ...story };
}

async function readLine(
  { root, git, store }: Project,
  given: string,
  line: number,
): Promise<Pick<Origin, "path" | "line" | "text">> {
  if (given.includes("\0")) throw new VibeError("invalid_input", "A path can't hold a NUL character.");
  const file = realPathOf(resolve(root, given));
  if (!isInside(root, file)) {
    throw new VibeError("invalid_input", `${given} is not in the project's checkout. Name a file under ${root}.`);
  }
  const path = store.relative(file);
  if (!ifExists(() => statSync(file))?.isFile()) {
    throw new VibeError("not_found", `There is no file ${path || "."} in the project. Check the path.`);
  }
  // Only tracked files are read, so this is no way to see an ignored file's secrets.
  if (!(await isTracked(git, path))) {
    throw new VibeError("not_found", `git doesn't track ${path}, so no run has landed a line of it.`);
  }
  const lines = readFileSync(file, "utf8").split(/\r?\n/);
  if (lines.at(-1) === "") lines.pop();
  const text = lines[line - 1];
  if (text === undefined) throw new VibeError("invalid_input", `${path} has only ${count(lines.length, "line")}.`);
  return { path, line, text };
}

async function storyOf(folder: RunFolder, run: Run): Promise<Pick<Origin, "prompts" | "approval">> {
  const prompts = [wholeText(folder, run.prompt, run.prompt_file)];
  let approval: Origin["approval"] = null;
  for await (const batch of new LogReader(folder).read()) {
    for (const { at, event } of batch) {
      if (event.type === "message_queued" && (event.kind === "follow_up" || event.kind === "rejection")) {
        prompts.push(wholeText(folder, event.text, event.text_file));
      } else if (event.type === "approval_resolved" && event.kind === "merge" && event.approved) {
        approval = { by: event.by, at, comment: event.comment };
      } else if (event.type === "pull_request_requested") {
        approval = { by: event.by, at, comment: null };
      }
    }
  }
  return { prompts, approval };
}
