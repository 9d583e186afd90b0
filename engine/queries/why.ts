import { readFileSync } from "node:fs";
import { resolve } from "node:path";
import { VibeError } from "../contract/errors.ts";
import type { Origin } from "../contract/history.ts";
import type { Parsed } from "../contract/operations.ts";
import type { Run } from "../contract/run.ts";
import { count } from "../contract/wording.ts";
import { blameLine, describeCommit } from "../git/blame.ts";
import type { Git } from "../git/git.ts";
import { hasCommit, isTracked } from "../git/repository.ts";
import { revertedBy } from "../git/revert.ts";
import { isInside, realPathOf, statsOf } from "../system/files.ts";
import { listRuns } from "../runs/feed.ts";
import type { Project } from "../tasks/project.ts";
import type { RunManager } from "../runs/run-manager.ts";
import { storyOf, type Checkpoint } from "./story.ts";

/** `git merge --squash` indents the messages that it gathers. */
const TRAILER = /^\s*Vibe-(Run|Undo): ([0-9a-f-]{36})\s*$/gm;
const NO_RUN = {
  uuid: null,
  undo: false,
  run: null,
  prompts: [],
  rewound: [],
  writer: null,
  approval: null,
  waiver: null,
};

/** Follows a line to its commit by git's blame, and from the commit to the run. */
export async function originOf(runs: RunManager, { path: given, line }: Parsed<"why">): Promise<Origin> {
  const { git, store } = runs.project;
  const place = await readLine(runs.project, given, line);
  const { commit: id, ...then } = await blameLine(git, place.path, line);
  if (!id) return { ...place, commit: null, ...NO_RUN };

  const { message, ...facts } = await describeCommit(git, id);
  const commit = { id, ...facts, ...then };
  const { runs: all } = await listRuns(runs);
  const source = await sourceOf(git, all, id, message);
  if (!source) return { ...place, commit, ...NO_RUN };

  const run = all.find(({ uuid }) => uuid === source.uuid) ?? null;
  if (!run) return { ...place, commit, ...NO_RUN, ...source };
  const { checkpoints, ...story } = await storyOf(store.locate(run.id), run);
  const origin = { ...place, commit, ...source, run, ...story };
  const where = { ...then, text: place.text };
  const written = source.undo ? undefined : await blameIn(git, run, where);
  const subtask = all.find(({ parent, merged_commit }) => parent === run.id && merged_commit === written);
  if (!subtask) return { ...origin, writer: await writerOf(git, run, checkpoints, written) };
  const own = await storyOf(store.locate(subtask.id), subtask);
  return {
    ...origin,
    subtask,
    writer: await writerOf(git, subtask, own.checkpoints, await blameIn(git, subtask, where)),
  };
}

/** The run that a commit lands or undoes. Each `git revert` on the way turns the one into the other. */
async function sourceOf(
  git: Git,
  runs: Run[],
  id: string,
  message: string,
): Promise<{ uuid: string; undo: boolean } | undefined> {
  // A forge's squash writes a message of its own.
  const merged = runs.find(({ merged_commit }) => merged_commit === id);
  if (merged) return { uuid: merged.uuid, undo: false };
  // The message also holds the prompt, which can say anything. Vibe's own trailer comes after it.
  const [, kind, uuid] = [...message.matchAll(TRAILER)].at(-1) ?? [];
  if (uuid) return { uuid, undo: kind === "Undo" };
  const [reverted, another] = revertedBy(message);
  if (!reverted || another || !(await hasCommit(git, reverted))) return undefined;
  const source = await sourceOf(git, runs, reverted, (await describeCommit(git, reverted)).message);
  return source && { ...source, undo: !source.undo };
}

/** Blames the line again in the run's own history, which the landing squashed. */
async function blameIn(
  git: Git,
  { head }: Run,
  { path, line, text }: Pick<Origin, "path" | "line" | "text">,
): Promise<string | undefined> {
  // The line has moved if the commit was rebased or applied again.
  const lines = (await git.text(["cat-file", "blob", `${head}:${path}`], { expect: [0, 128] })).split("\n");
  const [nearest] = lines
    .flatMap((other, index) => (other.replace(/\s/g, "") === text.replace(/\s/g, "") ? index + 1 : []))
    .toSorted((first, second) => Math.abs(first - line) - Math.abs(second - line));
  return (head && nearest && (await blameLine(git, path, nearest, head)).commit) || undefined;
}

async function writerOf(
  git: Git,
  { head }: Run,
  checkpoints: Checkpoint[],
  commit: string | undefined,
): Promise<Origin["writer"]> {
  if (!commit) return null;
  // An agent can make commits of its own between two checkpoints.
  const holders = new Set([commit, ...(await git.lines(["rev-list", "--ancestry-path", `${commit}..${head}`, "--"]))]);
  return checkpoints.find((checkpoint) => holders.has(checkpoint.commit))?.writer ?? null;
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
  if (!statsOf(file)?.isFile()) {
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
