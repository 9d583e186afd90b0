import { exhaustedPart } from "../contract/budget.ts";
import { parseInput, VibeError } from "../contract/errors.ts";
import type { NewEvent } from "../contract/events.ts";
import { LIMITS } from "../contract/limits.ts";
import { operations, type Parsed } from "../contract/operations.ts";
import { canResume, isActive, isAtGate, type Run } from "../contract/run.ts";
import type { Budget } from "../contract/settings.ts";
import { saveImages } from "../store/attachments.ts";
import type { Letter } from "../store/inbox.ts";
import { changeChoice } from "../session/agent-choice.ts";
import type { CommandContext } from "../workflows/command-context.ts";
import { approve, reject } from "./decisions.ts";
import { HandOver, handOver, takeBack } from "../workflows/terminal/hand-over.ts";
import { removeLeftovers } from "./leftovers.ts";
import { requestPullRequest } from "../workflows/pull-request/request.ts";
import { rewind } from "../workflows/rewind/rewind.ts";
import { undo } from "../workflows/undo/undo.ts";
import { nextStep } from "./next-step.ts";
import { rollForward } from "./recovery.ts";
import { checkpoint } from "../workspace/checkpoint.ts";
import { discardWork } from "../workspace/clean-up.ts";
import { noticesAtStart, requireRunnable, settingsFor, titleOf, withMergeGate } from "../tasks/settings.ts";
import { finish, withdraw } from "../contract/transitions.ts";
import { stopOrphans } from "../workspace/mend.ts";

/** The operations that change a run. Only its owner performs them. */
export type CommandName =
  | "edit"
  | "start"
  | "resume"
  | "cancel"
  | "approve"
  | "reject"
  | "send"
  | "budget"
  | "discard"
  | "undo"
  | "rewind"
  | "pr";

const commands: { [Name in CommandName]: (context: CommandContext, input: Parsed<Name>) => Promise<void> } = {
  approve,
  reject,
  undo,
  rewind,
  pr: requestPullRequest,

  async edit({ project, journal, log }, { run: _run, prompt, images, ...overrides }) {
    if (journal.run.status !== "draft")
      throw wrongState(journal.run, "Only a draft can be edited. Send a follow-up instead.");
    const { settings, warnings } = await settingsFor(project, overrides, true);
    if (overrides.folder === undefined) settings.folder = journal.run.settings.folder;
    if (project.store.runs(journal.run.task).length > 1) settings.gates = withMergeGate(settings.gates);
    // Only a new base has anything to add to what was said when the draft was made.
    const notices = (overrides.base ?? settings.base) === journal.run.base ? [] : warnings;
    await log(
      {
        type: "draft_edited",
        // Cutting a title could cut a key in two, after which it would not be masked.
        title: titleOf(journal.secrets.mask(prompt)),
        prompt,
        images: saveImages(journal.folder, images),
        settings,
      },
      ...notices.map((message): NewEvent => ({ type: "notice", message })),
    );
  },

  async start({ project, journal: { run }, log }) {
    if (run.status !== "draft")
      throw wrongState(run, canResume(run) ? "Resume it instead." : "Only a draft can be started.");
    await requireRunnable(project, run.settings);
    const notices = await noticesAtStart(project, run.settings);
    await log({ type: "run_queued" }, ...notices.map((message): NewEvent => ({ type: "notice", message })));
  },

  async resume(context, { agent, profile, model }) {
    const { project, journal, log } = context;
    const { run } = journal;
    const isChanged = Boolean(agent ?? profile ?? model);
    // Recovery may have just finished the landing that the caller wants to carry on.
    if ((isAtGate(run) || run.outcome === "merged") && !isChanged) return;
    if (isActive(run) && isChanged)
      throw wrongState(
        run,
        `To change its agent, profile or model, run "vibe cancel ${run.id}" first. Its work is kept.`,
      );
    if (!canResume(run))
      throw wrongState(run, run.status === "draft" ? "Start it instead." : "Only a stopped run can be resumed.");
    const spent = run.reason_code === "budget" && exhaustedPart(run, run.settings.budget);
    if (spent) throw wrongState(run, `It has used its budget of ${spent}. Raise that with "vibe budget ${run.id}".`);
    const choice = isChanged ? changeChoice(project.dataDir, run.settings, { agent, profile, model }) : undefined;
    if (choice) await requireRunnable(project, { ...run.settings, ...choice });
    await takeBack(context);
    await log({ type: "run_queued", ...choice });
  },

  async send(context, { text, images }) {
    const { journal, by, log } = context;
    const { run } = journal;
    if (run.status === "draft") throw wrongState(run, "Edit it or start it first.");
    if (run.status === "done") throw wrongState(run, "Create a new task instead.");
    if (run.progress.landing || run.merged_commit)
      throw wrongState(run, "Its change is landing. Create a new task instead.");
    if (run.pull_request || (nextStep(run) === "publish" && run.progress.pushes.at(-1)?.head === run.head))
      throw wrongState(run, "Its pull request is being opened. Create a new task instead.");
    if (run.queue.length >= LIMITS.queuedMessages) {
      throw new VibeError(
        "too_large",
        `Run ${run.id} has ${LIMITS.queuedMessages} messages queued. Let the agent catch up.`,
      );
    }
    if (run.progress.terminal) await takeBack(context);
    const message = { message: journal.nextId("m"), kind: "follow_up", by, text } as const;
    const events: NewEvent[] = [{ type: "message_queued", ...message, images: saveImages(journal.folder, images) }];
    if (isAtGate(run)) events.push(...withdraw(run.approvals, "A follow-up was sent, so the change is not final."));
    if (canResume(run)) events.push({ type: "run_queued" });
    await log(...events);
  },

  async budget({ journal: { run }, by, log }, { run: _run, ...limits }) {
    if (run.status === "done") throw wrongState(run, "It needs no budget.");
    const given = Object.entries(limits).filter(([, limit]) => limit !== undefined);
    const all = Object.entries({ ...run.settings.budget, ...Object.fromEntries(given) });
    const budget: Budget = Object.fromEntries(all.filter(([, limit]) => limit !== null));
    const canGoOn = run.reason_code === "budget" && !exhaustedPart(run, budget);
    await log({ type: "budget_changed", budget, by }, ...(canGoOn ? [{ type: "run_queued" } as const] : []));
  },

  async cancel(context) {
    const { journal, by, log, stopDriver } = context;
    await stopDriver();
    await takeBack(context);
    const { run } = journal;
    if (run.status === "cancelled") return;
    if (!isActive(run) && !canResume(run)) throw wrongState(run, "There is nothing to cancel.");
    await log(...finish(run, { status: "cancelled", by }));
  },

  async discard(context) {
    const { journal, by, log, stopDriver } = context;
    await stopDriver();
    if (journal.run.status === "done") throw wrongState(journal.run, "There is nothing to discard.");
    const { progress, merged_commit, pull_request } = journal.run;
    if (progress.landing ?? merged_commit ?? pull_request) await rollForward(context);
    if (journal.run.outcome) throw wrongState(journal.run, "Its change was delivered before it could be discarded.");
    await takeBack(context);
    // A discard that was killed may have left its git running.
    await stopOrphans(journal.run);
    // If no checkpoint can be made, the clean-up keeps the files in another way.
    await checkpoint(context, "outside").catch(() => {});
    await log(...(await discardWork(context, by)));
  },
};

/** A letter can come from another process, so it is checked like any input. */
export function applyCommand(context: CommandContext, { name, input }: Letter): Promise<void> {
  // This one is a part of the operation `launch`, and no operation of its own.
  if (name === "handOver") return handOver(context, parseInput(HandOver, input));
  // And this is what the operation `prune` does to each run.
  if (name === "prune") return removeLeftovers(context, input);
  if (!isCommandName(name))
    throw new VibeError("wrong_state", `This run's owner is an older Vibe, which has no "${name}". Restart it.`);
  // TypeScript can't see that the schema and the command come from the same row.
  return commands[name](context, parseInput(operations[name].input, input) as never);
}

function isCommandName(name: string): name is CommandName {
  return Object.hasOwn(commands, name);
}

function wrongState({ id, status, outcome }: Run, advice: string): VibeError {
  const state = status === "draft" ? "a draft" : (outcome ?? status);
  return new VibeError("wrong_state", `Run ${id} is ${state}. ${advice}`);
}
