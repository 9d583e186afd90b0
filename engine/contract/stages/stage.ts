import { definePart, type CommandName, type Part, type PartDefinition, type Stateful } from "../parts/part.ts";
import type { Run } from "../run.ts";
import type { Phase } from "../values.ts";

interface StageDefinition<State, Field extends keyof Run, Step> extends PartDefinition<State, Field> {
  /** The phase that a person sees it as, if it has one. */
  phase?: Phase;
  /** The commands that are its own, so that only its code is loaded for one. */
  commands?: CommandName[];
  /** The step that the stage needs now, or undefined to pass the run to the next stage. */
  next?: (run: Run, state: NoInfer<State>) => Step | undefined;
  /** A step for while the run waits at a gate. It only informs, and is given up as soon as the gate is answered. */
  meanwhile?: (run: Run) => Step | undefined;
  /** Whether it has begun something that must be seen through, before any other stage and after a crash. */
  isUnfinished?: (run: Run, state: NoInfer<State>) => boolean;
}

/** The pure half of a stage. `engine/workflows/` has the other. */
export interface Stage<Step extends string = string> extends Part {
  phase: Phase | undefined;
  commands: CommandName[];
  next: (run: Run) => Step | undefined;
  meanwhile: (run: Run) => Step | undefined;
  isUnfinished: (run: Run) => boolean;
}

export function defineStage<
  State extends object = object,
  const Field extends keyof Run = never,
  const Step extends string = never,
>({
  phase,
  commands = [],
  next,
  meanwhile,
  isUnfinished,
  ...definition
}: StageDefinition<State, Field, Step>): Stateful<State> & Stage<Step> {
  const part = definePart<State, Field>(definition);
  return {
    ...part,
    phase,
    commands,
    next: (run) => next?.(run, part.stateOf(run)),
    meanwhile: (run) => meanwhile?.(run),
    isUnfinished: (run) => isUnfinished?.(run, part.stateOf(run)) ?? false,
  };
}
