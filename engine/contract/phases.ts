import type { Phase } from "./values.ts";

interface PhaseRules {
  /** An agent may read the code but not change it. */
  readOnly?: true;
  /** It has succeeded when the next phase begins. Any other phase says so itself. */
  givesWay?: true;
  /** It spends nothing that a budget is there to save. */
  free?: true;
}

const RULES: Record<Phase, PhaseRules> = {
  spec: { readOnly: true, givesWay: true },
  plan: { readOnly: true, givesWay: true },
  build: { givesWay: true },
  checks: {},
  review: { readOnly: true },
  merge: { free: true },
  answer: { readOnly: true },
  subtasks: { givesWay: true, free: true },
};

/** No rule holds before the first phase, or in one that a later Vibe added. */
export function phaseIs(rule: keyof PhaseRules, phase: Phase | null): boolean {
  return phase !== null && RULES[phase]?.[rule] === true;
}
