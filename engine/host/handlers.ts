import { agentOperations } from "../contract/agents.ts";
import { deviceOperations } from "../contract/devices.ts";
import type { Envelope } from "../contract/events.ts";
import { fileOperations } from "../contract/file-operations.ts";
import { forgeOperations } from "../contract/forge-operations.ts";
import { inboxOperations } from "../contract/inbox.ts";
import type { Input, OperationName, Output, Parsed } from "../contract/operations.ts";
import type { Run } from "../contract/run.ts";
import { sandboxOperations } from "../contract/sandbox.ts";
import { scheduleOperations } from "../contract/schedules.ts";
import { serviceOperations } from "../contract/service-operations.ts";
import { allowWaiting } from "../runs/always-allow.ts";
import { listRuns } from "../runs/feed.ts";
import { holderOf } from "../store/claim.ts";
import { LogReader } from "../store/log-reader.ts";
import { asOnBase } from "../workflows/common/reverts.ts";
import { admit } from "./admit.ts";
import { toOwner, type Caller, type Handlers } from "./caller.ts";

/** One for each row of the operations table. Inputs arrive checked. */
const handlers: Handlers = {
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
  launch: async ({ runs, by }, input) => (await import("./launch.ts")).launch(runs, by, input),

  async events({ runs }, { run, after, limit }) {
    const reader = await LogReader.near((await runs.find(run)).folder, after);
    const envelopes: Envelope[] = [];
    for await (const batch of reader.read(after)) if (envelopes.push(...batch) >= limit) break;
    return envelopes.slice(0, limit);
  },
  rewind: toOwner("rewind"),

  ...group(
    [
      "brief",
      "diff",
      "patch",
      "fileDiff",
      "compare",
      "conflicts",
      "trace",
      "output",
      "attachment",
      "history",
      "why",
      "turns",
      "prune",
    ],
    async () => (await import("./history-handlers.ts")).historyHandlers,
  ),
  ...group(
    [
      "project",
      "commands",
      "sessions",
      "configuration",
      "configure",
      "disallow",
      "propose",
      "runners",
      "testRunners",
      "doctor",
    ],
    async () => (await import("./project-handlers.ts")).projectHandlers,
  ),
  ...group(
    ["resume", "resumeAll", "cancel", "discard", "undo", "budget", "set"],
    async () => (await import("./whole-handlers.ts")).wholeHandlers,
  ),
  ...group(namesIn(serviceOperations), async () => (await import("./service-handlers.ts")).serviceHandlers),
  ...group(namesIn(fileOperations), async () => (await import("./file-handlers.ts")).fileHandlers),
  ...group(namesIn(forgeOperations), async () => (await import("./forge-handlers.ts")).forgeHandlers),
  ...group(namesIn(inboxOperations), async () => (await import("./inbox-handlers.ts")).inboxHandlers),
  ...group(namesIn(sandboxOperations), async () => (await import("./sandbox-handlers.ts")).sandboxHandlers),
  ...group(namesIn(scheduleOperations), async () => (await import("./schedules/handlers.ts")).scheduleHandlers),
  ...group(
    ["integrations", "addIntegration", "removeIntegration", "markIntegrationOffered", "commandStatus", "linkCommand"],
    async () => (await import("./integration-handlers.ts")).integrationHandlers,
  ),
  ...group(namesIn(deviceOperations), async () => (await import("./device-handlers.ts")).deviceHandlers),
  ...group(namesIn(agentOperations), async () => (await import("./catalog-handlers.ts")).catalogHandlers),
};

export async function dispatch<Name extends OperationName>(
  caller: Caller,
  name: Name,
  input: Input<Name>,
): Promise<Output<Name>> {
  return handlers[name](caller, admit(name, input, caller.isAgent));
}

/** Handlers whose code is loaded when one of them is first called. */
function group<Name extends OperationName>(
  names: Name[],
  load: () => Promise<Pick<Handlers, NoInfer<Name>>>,
): Pick<Handlers, Name> {
  let loading: ReturnType<typeof load> | undefined;
  const handlerOf = (name: Name) => async (caller: Caller, input: Parsed<Name>) =>
    (await (loading ??= load()))[name](caller, input);
  return Object.fromEntries(names.map((name) => [name, handlerOf(name)])) as unknown as Pick<Handlers, Name>;
}

function namesIn<Name extends string>(table: Record<Name, unknown>): Name[] {
  return Object.keys(table) as Name[];
}
