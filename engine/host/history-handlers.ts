import { VibeError } from "../contract/errors.ts";
import { compareRuns } from "../contract/run.ts";
import { filePatchOf, patchOf } from "../git/diff.ts";
import { conflictsOf } from "../queries/conflicts.ts";
import { diffOf, editedByHand } from "../queries/diff.ts";
import { historyOf } from "../queries/history.ts";
import { traceOf } from "../queries/trace.ts";
import { originOf } from "../queries/why.ts";
import { pruneRuns } from "../runs/prune.ts";
import { briefOf } from "../session/brief.ts";
import { readAttachment } from "../store/attachments.ts";
import { readTracePage } from "../store/traces.ts";
import { asOnBase } from "../workflows/common/reverts.ts";
import { turnsOf } from "../workflows/rewind/turns.ts";
import type { Handlers } from "./caller.ts";

/** What runs have done: their changes, calls and history. */
export const historyHandlers = {
  async brief({ runs }, input) {
    const { folder, run } = await runs.find(input.run);
    return { text: await briefOf(folder, run) };
  },
  diff: ({ runs }, input) => diffOf(runs, input),
  async patch({ runs, project }, input) {
    const { from, to } = await diffOf(runs, input);
    return { base64: from && to ? (await patchOf(project.git, from, to)).toString("base64") : "" };
  },
  fileDiff: async ({ project }, { from, to, path, old_path = path }) => ({
    patch: await filePatchOf(project.git, from, to, path, old_path),
  }),
  async compare({ runs, project }, { task }) {
    const found = await Promise.all(project.store.runs(task).map((folder) => runs.read(folder)));
    if (found.length === 0)
      throw new VibeError("not_found", `There is no task ${task} in this project.`, { remedy: { action: "list" } });
    return asOnBase(project.git, found.filter((run) => run !== undefined).toSorted(compareRuns));
  },
  conflicts: ({ runs }, { run }) => conflictsOf(runs, run),
  trace: async ({ runs }, { run }) => traceOf((await runs.find(run)).folder),
  output: ({ project }, { run, call, offset, tail }) =>
    readTracePage(project.store.locate(run), call, tail ? "tail" : offset),
  attachment: ({ project }, { run, file }) => ({
    base64: readAttachment(project.store.locate(run), file).toString("base64"),
  }),

  history: ({ runs }, input) => historyOf(runs, input),
  why: ({ runs }, input) => originOf(runs, input),
  turns: async ({ runs }, { run }) => turnsOf((await runs.find(run)).folder, await editedByHand(runs, run)),
  prune: ({ runs, by }, input) => pruneRuns(runs, input, by),
} satisfies Partial<Handlers>;
