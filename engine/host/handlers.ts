import { Remembered } from "../agents/remembered.ts";
import { VibeError } from "../contract/errors.ts";
import type { Envelope } from "../contract/events.ts";
import { compareRuns, type Run } from "../contract/run.ts";
import { filePatchOf, patchOf } from "../git/diff.ts";
import { conflictsOf } from "../queries/conflicts.ts";
import { diffOf, editedByHand } from "../queries/diff.ts";
import { historyOf } from "../queries/history.ts";
import { traceOf } from "../queries/trace.ts";
import { originOf } from "../queries/why.ts";
import { allowWaiting } from "../runs/always-allow.ts";
import { listRuns } from "../runs/feed.ts";
import { pruneRuns } from "../runs/prune.ts";
import { briefOf } from "../session/brief.ts";
import { setAlwaysAllowed } from "../store/allowed-commands.ts";
import { readAttachment } from "../store/attachments.ts";
import { holderOf } from "../store/claim.ts";
import { editConfig } from "../store/config.ts";
import { LogReader } from "../store/log-reader.ts";
import { readTracePage } from "../store/traces.ts";
import { listRunners, runnerNames } from "../tasks/runners.ts";
import { asOnBase } from "../workflows/common/reverts.ts";
import { turnsOf } from "../workflows/rewind/turns.ts";
import { catalogHandlers } from "./agent-catalog.ts";
import { toOwner, type Handlers } from "./caller.ts";
import { deviceHandlers } from "./device-handlers.ts";
import { examine } from "./doctor.ts";
import { fileHandlers } from "./file-handlers.ts";
import { forgeHandlers } from "./forge-handlers.ts";
import { inboxHandlers } from "./inbox-handlers.ts";
import { propose } from "./init/propose.ts";
import { integrationHandlers } from "./integration-handlers.ts";
import { launch } from "./launch.ts";
import { configurationOf, describeProject } from "./project-info.ts";
import { testRunners } from "./runner-tests.ts";
import { sandboxHandlers } from "./sandbox-handlers.ts";
import { scheduleHandlers } from "./schedules/handlers.ts";
import { serviceHandlers } from "./service-handlers.ts";
import { sessionsOf } from "./sessions.ts";
import { wholeHandlers } from "./whole-handlers.ts";

/** One for each row of the operations table. Inputs arrive checked. */
export const handlers: Handlers = {
  list: async ({ runs }) => (await listRuns(runs)).runs,
  show: async ({ runs, project }, { run }) => (await asOnBase(project.git, [(await runs.find(run)).run]))[0] as Run,
  create: async ({ runs, by }, input) => (await runs.create({ ...input, entrants: [{}] }, by))[0] as Run,
  ask: (caller, input) => handlers.create(caller, { ...input, workflow: "ask", draft: false }),
  race: ({ runs, by }, input) => runs.create(input, by),
  watcher: ({ project }) => ({ is_watched: holderOf(project.store.watcher) !== undefined }),
  edit: toOwner("edit"),
  start: toOwner("start"),
  async approve(caller, { despite_checks, commit, ...input }) {
    const { run: ref, approval, comment, commit_message } = input;
    const waiver = { run: ref, commit, comment, commit_message, approved: true };
    if (despite_checks && approval === undefined) return toOwner("waive")(caller, waiver);
    const run = await toOwner("approve")(caller, input);
    if (input.always || input.prefix) await allowWaiting(caller.runs, caller.by);
    return run;
  },
  reject: toOwner("reject"),
  answer: toOwner("answer"),
  send: toOwner("send"),
  editMessage: toOwner("editMessage"),
  withdrawMessage: toOwner("withdrawMessage"),
  hurryMessage: toOwner("hurryMessage"),
  stop: toOwner("stop"),
  check: toOwner("check"),
  waive: toOwner("waive"),
  launch: ({ runs, by }, input) => launch(runs, by, input),

  async events({ runs }, { run, after, limit }) {
    const reader = await LogReader.near((await runs.find(run)).folder, after);
    const envelopes: Envelope[] = [];
    for await (const batch of reader.read(after)) if (envelopes.push(...batch) >= limit) break;
    return envelopes.slice(0, limit);
  },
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
  rewind: toOwner("rewind"),
  prune: ({ runs, by }, input) => pruneRuns(runs, input, by),

  project: ({ project, catalog }) => describeProject(project, catalog),
  commands: ({ project, catalog }, { agent }) =>
    new Remembered(project.dataDir, catalog.find(agent).id).commandsIn(project.root),
  sessions: ({ project, catalog }, input) => sessionsOf(project, catalog, input),
  configuration: ({ project }) => configurationOf(project),
  async configure({ project, runs }, input) {
    await editConfig(project, input);
    for (const runner of runnerNames(project.dataDir)) runs.room.slotsFor(runner).admit();
    return configurationOf(project);
  },
  async disallow({ project }, { command, is_prefix }) {
    await setAlwaysAllowed(project, is_prefix ? "prefixes" : "commands", command, false);
    return configurationOf(project);
  },
  propose: ({ project }) => propose(project.git),
  runners: ({ project }) => listRunners(project.dataDir),
  testRunners: (caller, { runner }) => testRunners(caller, runner),
  ...wholeHandlers,
  ...serviceHandlers,
  ...fileHandlers,
  ...forgeHandlers,
  ...inboxHandlers,
  ...sandboxHandlers,
  ...scheduleHandlers,
  ...integrationHandlers,
  ...deviceHandlers,

  ...catalogHandlers,
  doctor: (caller) => examine(caller),
};
