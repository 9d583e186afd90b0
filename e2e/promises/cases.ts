import fc from "fast-check";
import { CHORES, COMMITS, EDITS, HIDDEN_EDITS, HISTORY_GIT } from "./moves.ts";
import { PLAIN_GIT, REPAIRS, REWRITES, SUBMODULE_EDITS } from "./moves.ts";
import type { Features } from "./repository.ts";

/** Moves are named by their descriptions in `moves.ts`. */
export type Step =
  | { kind: "checkout"; move: string }
  | { kind: "hand edit" | "follow-up" | "reject with a reason" | "discard in mid-turn"; moves: string[] }
  /** `meanwhile` is a move in the checkout, made while the landing's pre-commit hook runs. */
  | { kind: "approve"; meanwhile?: string }
  /** `point` chooses among the turns that the run has by then. */
  | { kind: "rewind"; point: number }
  | { kind: "reject" | "resume" | "discard" | "undo" };

export interface Case {
  features: Features;
  repair: string;
  firstTurn: string[];
  steps: Step[];
  ending: "land" | "land and undo" | "discard";
}

/** A key of one of the tables, each of which is as likely as its weight says. */
function keyOf(...tables: [weight: number, table: object][]): fc.Arbitrary<string> {
  return fc.oneof(...tables.map(([weight, table]) => ({ weight, arbitrary: fc.constantFrom(...Object.keys(table)) })));
}

function anySteps(anyTurn: fc.Arbitrary<string[]>, anyHandEdit: fc.Arbitrary<string[]>): fc.Arbitrary<Step[]> {
  const inCheckout = keyOf([5, COMMITS], [2, REWRITES], [3, CHORES]).map((move): Step => ({ kind: "checkout", move }));
  const followUp = anyTurn.map((moves): Step => ({ kind: "follow-up", moves }));
  const choices: [weight: number, steps: fc.Arbitrary<Step[]>][] = [
    [8, fc.tuple(inCheckout)],
    [2, fc.tuple(followUp)],
    // The agent's merges and rebases do something only if main has moved.
    [3, fc.tuple(inCheckout, followUp)],
    [3, anyHandEdit.map((moves) => [{ kind: "hand edit", moves }])],
    [1, anyTurn.map((moves) => [{ kind: "reject with a reason", moves }])],
    [1, fc.constant([{ kind: "reject" }])],
    [1, fc.constant([{ kind: "resume" }])],
    [1, fc.constant([{ kind: "approve" }])],
    [2, keyOf([1, COMMITS], [2, REWRITES]).map((meanwhile) => [{ kind: "approve", meanwhile }])],
    [3, fc.nat(5).map((point) => [{ kind: "rewind", point }])],
    [2, fc.constant([{ kind: "discard" }, { kind: "undo" }])],
    [1, anyTurn.map((moves) => [{ kind: "discard in mid-turn", moves }, { kind: "undo" }])],
  ];
  const anyChoice = fc.oneof(...choices.map(([weight, arbitrary]) => ({ weight, arbitrary })));
  return fc.array(anyChoice, { maxLength: 4 }).map((chosen) => chosen.flat());
}

const sometimes = fc.constantFrom(true, false, false);

const anyCase: fc.Arbitrary<Case> = fc
  .record({ submodule: sometimes, sparse: sometimes, copy: fc.boolean(), setup: sometimes, checks: sometimes })
  .chain((features) => {
    const anyEdit = keyOf([3, EDITS], [3, HIDDEN_EDITS], [features.submodule ? 3 : 0, SUBMODULE_EDITS]);
    const anyMove = fc.oneof(anyEdit, keyOf([1, PLAIN_GIT], [3, HISTORY_GIT]));
    const anyTurn = fc.array(anyMove, { minLength: 1, maxLength: 4 });
    const anyHandMove = fc.oneof({ weight: 3, arbitrary: anyEdit }, keyOf([1, PLAIN_GIT]));
    return fc.record({
      features: fc.constant(features),
      repair: keyOf([1, REPAIRS]),
      // It begins with a plain edit, so that most runs have something to land.
      firstTurn: fc.tuple(keyOf([1, EDITS]), anyTurn).map(([first, rest]) => [first, ...rest]),
      steps: anySteps(anyTurn, fc.array(anyHandMove, { minLength: 1, maxLength: 2 })),
      ending: fc.constantFrom("land", "land", "land", "land and undo", "discard", "discard"),
    });
  });

/** The same seed and number always give the same case, whatever other cases are played. */
export function caseOf(seed: number, number: number): Case {
  return fc.sample(fc.noBias(anyCase), { seed: seed * 100_003 + number, numRuns: 1 })[0]!;
}

export function describeStep(step: Step): string {
  if (step.kind === "checkout") return `in the checkout: ${step.move}`;
  if (step.kind === "approve" && step.meanwhile) return `approve, and during the pre-commit hook: ${step.meanwhile}`;
  return "moves" in step ? `${step.kind}: ${step.moves.join(" | ")}` : step.kind;
}

export function describeSetting({ features, repair }: Case): string {
  const names = Object.entries(features).flatMap(([name, isOn]) => (isOn ? [name] : []));
  return `A repository with ${names.join(", ") || "nothing special"}. In a repair turn the agent ${repair}.`;
}
