import type { z } from "zod";
import type { ErrorBody } from "../errors.ts";
import type { EventOf, EventType, RunEvent } from "../events.ts";
import type { Remedy } from "../remedies.ts";
import type { Run } from "../run.ts";

/** What only a run's owner may do to it. Those that are no operation are a piece of one. */
export type CommandName =
  | "edit"
  | "start"
  | "resume"
  | "cancel"
  | "approve"
  | "reject"
  | "answer"
  | "send"
  | "editMessage"
  | "withdrawMessage"
  | "hurryMessage"
  | "stop"
  | "set"
  | "budget"
  | "discard"
  | "undo"
  | "rewind"
  | "takeBack"
  | "putBack"
  | "check"
  | "waive"
  | "startService"
  | "stopDev"
  | "noteProbe"
  | "notePlace"
  | "hostDev"
  | "pr"
  | "follow"
  | "sync"
  | "sendComments"
  | "dropReply"
  | "mergePullRequest"
  | "handOver"
  | "wake"
  | "requeue"
  | "noteSubtasks"
  | "noteBelow"
  | "prune"
  | "carryOn";

/** The run and the part's state as they were before an event, and the event's time. */
export interface Before<State> {
  run: Run;
  state: State;
  at: string;
}

/** New values for a part's own fields of the run, and for its state. To name another's field is a type error. */
export type Change<State, Field extends keyof Run> = Partial<Pick<Run, Field>> &
  Partial<Record<Exclude<keyof Run, Field>, never>> & { state?: Partial<State> };

type Reducers<State, Field extends keyof Run> = {
  [Type in EventType]?: (event: EventOf<Type>, before: Before<State>) => Change<State, Field>;
};

export interface PartDefinition<State, Field extends keyof Run> {
  /** The key of its state in `run.progress`. */
  name: string;
  /** The public fields of the run that it keeps. No field has two keepers. */
  fields?: readonly Field[];
  state?: { schema: z.ZodType<State>; initial: NoInfer<State> };
  on?: Reducers<NoInfer<State>, NoInfer<Field>>;
  onEvery?: (event: RunEvent, before: Before<NoInfer<State>>) => Change<NoInfer<State>, NoInfer<Field>>;
  /** Why a command can't be applied now, if it can't. */
  refuses?: Partial<Record<CommandName, (run: Run, state: NoInfer<State>) => ErrorBody | false>>;
}

/** A part as the fold sees it, with its types forgotten. */
export interface Part {
  name: string;
  fields: readonly (keyof Run)[];
  schema: z.ZodType | undefined;
  /** Anyone may read a part's state. Only its own reducers write it. */
  stateOf: (run: Run) => object;
  reducersFor: (type: string) => Reducer[];
  refusalOf: (run: Run, command: CommandName) => ErrorBody | undefined;
}

export type Reducer = (event: RunEvent, before: Before<object>) => Partial<Run> & { state?: object };

export interface Stateful<State> {
  stateOf: (run: Run) => Readonly<State>;
}

/** A slice of the run, with the pure rules that keep it. */
export function definePart<State extends object = object, const Field extends keyof Run = never>({
  name,
  fields = [],
  state,
  on = {},
  onEvery,
  refuses = {},
}: PartDefinition<State, Field>): Stateful<State> & Part {
  const stateOf = (run: Run): State => (run.progress[name] ?? state?.initial) as State;
  return {
    name,
    fields,
    schema: state?.schema,
    stateOf,
    reducersFor: (type) =>
      [Object.hasOwn(on, type) && on[type as EventType], onEvery].filter(Boolean) as unknown as Reducer[],
    refusalOf: (run, command) => refuses[command]?.(run, stateOf(run)) || undefined,
  };
}

/** @param why Completes "Run 3a …". */
export function refusal({ id }: Run, why: string, remedy?: Remedy): ErrorBody {
  return { code: "wrong_state", message: `Run ${id} ${why}`, remedy };
}

/** "Run 3a is paused.", and the advice. */
export function wrongState(run: Run, advice: string, remedy?: Remedy): ErrorBody {
  return refusal(run, `is ${stateName(run)}. ${advice}`, remedy);
}

export function stateName({ status, outcome }: Run): string {
  return status === "draft" ? "a draft" : (outcome ?? status);
}
