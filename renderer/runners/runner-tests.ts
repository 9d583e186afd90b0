// The findings of the latest test of each runner. A test can take a minute, so it outlives the screen.
import { create } from "zustand";
import { messageOf } from "../../engine/contract/errors.ts";
import type { RunnerTest } from "../../engine/contract/runner-operations.ts";
import { seam } from "../connection/bridge.ts";
import { navigate } from "../state/route.ts";

/** A test that is under way. If the runner changes meanwhile, its findings are dropped. */
type Testing = Promise<RunnerTest[]>;

export const useRunnerTests = create<{ byName: Map<string, RunnerTest["findings"] | Testing> }>(() => ({
  byName: new Map(),
}));

function put(name: string, state: RunnerTest["findings"] | Testing | undefined): void {
  const byName = new Map(useRunnerTests.getState().byName);
  if (state) byName.set(name, state);
  else byName.delete(name);
  useRunnerTests.setState({ byName });
}

/** Does nothing while one is under way. */
export async function testRunner(name: string): Promise<void> {
  const current = (): unknown => useRunnerTests.getState().byName.get(name);
  if (current() instanceof Promise) return;
  const testing = seam.call("testRunners", { runner: name });
  put(name, testing);
  const findings = await testing.then(
    (tests) => tests.flatMap((test) => test.findings),
    (error: unknown) => [{ verdict: "problem" as const, message: messageOf(error) }],
  );
  if (current() === testing) put(name, findings);
}

export function forgetTest(name: string): void {
  put(name, undefined);
}

/** Findings that have been seen would soon be out of date. A test that is under way goes on. */
export function forgetFindings(): void {
  for (const [name, state] of useRunnerTests.getState().byName) if (Array.isArray(state)) forgetTest(name);
}

/** The remedy of a runner's failure. Without a name, the user chooses which to test. */
export async function showRunnerTest(name: string): Promise<void> {
  navigate({ screen: "settings" }, "runners");
  if (name) await testRunner(name);
}
