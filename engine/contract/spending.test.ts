import { expect, test } from "vitest";
import { created, runOf } from "../../e2e/conformance/logs.ts";

/** @param processes For each process of one conversation, the figures that it reports. */
function costOf(processes: number[][], cost_scope?: string) {
  const events = processes.flatMap((figures) => [
    { type: "agent_started", agent: "wren", session: "s", memory: "resumed", cost_scope },
    ...figures.map((session_cost) => ({ type: "usage_reported", session_cost, currency: "USD" })),
  ]);
  const { usage, shares } = runOf([created(), ...events]);
  expect(shares[0].costs[0].amount).toBeCloseTo(usage.cost);
  return usage.cost;
}

test.for([
  ["one that counts on is not added up", [[0.1], [0.15, 0.2], [0.25]], undefined, 0.25],
  ["a lower figure from a new process shows that each counted from zero", [[0.1], [0.2], [0.05]], undefined, 0.35],
  ["and that is remembered", [[0.2], [0.1], [], [0.2, 0.3]], undefined, 0.6],
  ["one that is known to count from zero needs no such proof", [[0.1], [0.2]], "process", 0.3],
  ["one that is known to count on lost only its last count", [[0.1], [0.2], [0.05]], "conversation", 0.25],
  ["a lower figure within a process is a new count", [[0.1], [0.2, 0.05]], undefined, 0.25],
])("%s", ([, processes, scope, cost]) => {
  expect(costOf(processes, scope)).toBeCloseTo(cost);
});
