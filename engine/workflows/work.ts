// The half of a stage that acts. Each folder beside this file gives it for one stage, as the default export of its index.
import type { z } from "zod";
import { parseInput } from "../contract/errors.ts";
import type { NewEvent } from "../contract/events.ts";
import type { CommandName } from "../contract/parts/part.ts";
import type { Run } from "../contract/run.ts";
import type { PlannedSubtask, PlanReading } from "../contract/split-plan.ts";
import type { Stage } from "../contract/stages/stage.ts";
import type { Session } from "../session/session.ts";
import type { Processes } from "../workspace/processes.ts";
import type { Workspace } from "../workspace/workspace.ts";
import type { BaseClaim } from "./common/base-claim.ts";

/** Makes other runs, which takes the agents and the config that no stage knows of. */
export interface Splitter {
  /** Each agent that the plan names must be there. */
  check: (parent: Run, plan: string) => PlanReading;
  /** Gives the new run's id. `after` has the runs that it waits for. */
  create: (parent: Run, subtask: PlannedSubtask, after: string[]) => Promise<string>;
}

/** What the driver has. A step's row picks from it the few things that the step takes. */
export interface Means {
  workspace: Workspace;
  processes: Processes;
  session: Session;
  baseClaim: BaseClaim;
  splitter: Splitter;
  /** Aborts when the run is stopped or its host closes. */
  signal: AbortSignal;
}

/** A step may be cut short at any point, so it must be safe to repeat. One that needs a person throws `Pause`. */
export interface Step {
  perform: (means: Means) => Promise<unknown>;
  /**
   * What the driver gets first: a `slot` within the limit on runs at once; a `checkpoint`, so that the worktree exists and
   * has no edit that the log lacks; the claim on the `base`; `no_agent`, not even one that rests.
   */
  needs?: ("slot" | "checkpoint" | "base" | "no_agent")[];
  /** What the driver would otherwise give up first: the `agent` as it is, with all that it has running, and the claim on the `base`. */
  keeps?: ("agent" | "base")[];
  /** It is performed even after a cancel. */
  unstoppable?: true;
}

/** What a command works with. Commands run one at a time in the run's owner, beside its driver. */
export interface CommandContext {
  workspace: Workspace;
  /** The interface that the command came from. */
  by: string;
  /** Stores the command's effect. The owner then drives the run on, or lets it go, as its new state requires. */
  log: (...events: NewEvent[]) => Promise<void>;
  /**
   * Resolves once the run has no process left, in the driver or in a terminal. Its state may have changed by then.
   *
   * @param but An agent that ends its turn when asked may stay up.
   */
  stop: (but?: "agent") => Promise<void>;
  /** Finishes whatever a stage has begun and left. */
  seeThrough: () => Promise<void>;
}

export type Command<Context = CommandContext> = (context: Context, input: unknown) => Promise<void>;

/** How a stage that `isUnfinished` is seen through once its host is gone. */
export interface Recovery {
  /** Safe to repeat. */
  finish: (workspace: Workspace) => Promise<unknown>;
  /** Whether something other than a host is still at it, so that there is nothing to recover. */
  isAlive?: (run: Run, dataDir: string) => boolean;
  /** A failure leaves the run's status true, and the person's next command tries again. */
  canWait?: true;
}

export interface Work<StepName extends string = string> {
  steps: Record<StepName, Step>;
  commands?: Partial<Record<CommandName, Command>>;
  recovery?: Recovery;
  /** Ends what the stage has running outside the driver, while it `isUnfinished`. */
  stop?: (workspace: Workspace) => Promise<void>;
}

export interface StageWork extends Work {
  stage: Stage;
}

/** The type checker sees to it that each step which the stage can name is here. */
export function workOf<StepName extends string>(stage: Stage<StepName>, work: Work<NoInfer<StepName>>): StageWork {
  return { ...work, stage };
}

/** A command's input can come from another process, so it is checked like any other. */
export function command<Schema extends z.ZodType, Context>(
  schema: Schema,
  apply: (context: Context, input: z.output<Schema>) => Promise<void>,
): Command<Context> {
  return (context, input) => apply(context, parseInput(schema, input));
}
