// The commands that reach a split run's subtasks too. Each is safe to repeat, so one that was cut short is given again.
import { allows, whyCommandsAreFixed } from "../contract/decide.ts";
import { messageOf, VibeError } from "../contract/errors.ts";
import { whyOnlyShown } from "../contract/later.ts";
import type { CommandName } from "../contract/parts/part.ts";
import { isWaiting, type Run } from "../contract/run.ts";
import type { Controls } from "../contract/settings.ts";
import { awaitsSubtasks, isSplit } from "../contract/stages/subtasks.ts";
import { listRuns } from "../runs/feed.ts";
import { toOwner, type Caller, type Handlers } from "./caller.ts";

export const wholeHandlers: Pick<Handlers, "resume" | "resumeAll" | "cancel" | "discard" | "undo" | "budget" | "set"> =
  {
    async resume(caller, input) {
      const run = await toOwner("resume")(caller, input);
      await toSubtasks(caller, run, "requeue", (each) => isStopped(each) || allows(each, "start"));
      return isSplit(run) ? (await caller.runs.find(run.id)).run : run;
    },
    async resumeAll(caller) {
      const interrupted = (await listRuns(caller.runs)).runs.filter(
        (run) => run.status === "interrupted" && !whyOnlyShown(run),
      );
      const result = { runs: [] as Run[], refused: [] as string[] };
      for (const { id } of interrupted) {
        await toOwner("resume")(caller, { run: id }).then(
          (run) => result.runs.push(run),
          (error: unknown) => result.refused.push(`${id}: ${messageOf(error)}`),
        );
      }
      return result;
    },
    async cancel(caller, input) {
      const run = await toOwner("cancel")(caller, input);
      await toSubtasks(caller, run, "cancel", (each) => allows(each, "cancel"), { force: input.force });
      return run;
    },
    async discard(caller, input) {
      const { run } = await caller.runs.find(input.run);
      if (awaitsSubtasks(run)) {
        // Stopped first, so that no subtask begins meanwhile, and the parent doesn't take them for dropped.
        await wholeHandlers.cancel(caller, { run: run.id, force: false });
        await toSubtasks(caller, run, "discard", (each) => allows(each, "discard"));
      }
      return toOwner("discard")(caller, input);
    },
    async undo(caller, input) {
      const { run: before } = await caller.runs.find(input.run);
      const parent = before.parent && before.outcome === "discarded" && (await caller.runs.find(before.parent)).run;
      if (parent && !awaitsSubtasks(parent)) {
        const advice =
          parent.outcome === "discarded" ? "Bring that back instead." : "Give it the task in a follow-up instead.";
        throw new VibeError(
          "wrong_state",
          `Run ${before.id} is a subtask of ${parent.id}, which no longer waits for it. ${advice}`,
        );
      }
      const run = await toOwner("undo")(caller, input);
      const wasOpen = ({ id }: Run): boolean => !run.subtasks.find((subtask) => subtask.run === id)?.outcome;
      await toSubtasks(caller, run, "undo", (each) => each.outcome === "discarded" && wasOpen(each));
      // The subtasks need their parent's branch back.
      if (isSplit(run)) await toOwner("noteSubtasks")(caller, { run: run.id });
      return run;
    },
    async budget(caller, input) {
      const { run: named } = await caller.runs.find(input.run);
      const run = await toOwner("budget")(caller, { ...input, run: named.parent ?? named.id });
      await toSubtasks(caller, run, "requeue", ({ reason_code }) => reason_code === "budget");
      return isSplit(run) || named.parent ? (await caller.runs.find(named.id)).run : run;
    },
    async set(caller, input) {
      const run = await toOwner("set")(caller, input);
      // A model and its options belong to one agent, and each subtask may have another.
      const { permissions, checks, setup } = input;
      const takesIt = (each: Run): boolean =>
        each.status !== "done" && !((checks ?? setup) && whyCommandsAreFixed(each));
      if (permissions ?? checks ?? setup) await toSubtasks(caller, run, "set", takesIt, { permissions, checks, setup });
      return run;
    },
  };

/** A run that is open in a person's terminal is theirs to take back. */
function isStopped(run: Run): boolean {
  return allows(run, "resume") && !isWaiting(run) && run.reason_code !== "in_terminal";
}

/** One that refuses doesn't keep the command from the others. Their own logs name their parent, whose log may lack the last. */
async function toSubtasks(
  caller: Caller,
  parent: Run,
  name: CommandName,
  isFor: (run: Run) => boolean,
  more: Controls & { force?: boolean } = {},
): Promise<void> {
  if (!isSplit(parent)) return;
  const give = async ({ id }: Run): Promise<void> => {
    await toOwner(name)(caller, { run: id, ...more }).catch(async (error: unknown) => {
      // It may have ended just then.
      if (isFor((await caller.runs.find(id)).run)) throw error;
    });
  };
  const subtasks = (await listRuns(caller.runs)).runs.filter((run) => run.parent === parent.id && isFor(run));
  const failed = (await Promise.allSettled(subtasks.map(give))).find((result) => result.status === "rejected");
  if (failed) throw failed.reason;
}
