// What every interface says of where a run works, in the same words.
import { LIMITS } from "./limits.ts";
import type { RunnerInfo } from "./runner-operations.ts";
import { LOCAL, runnerOf, SANDBOX } from "./runners.ts";
import type { Run } from "./run.ts";
import { nameIn } from "./wording.ts";

export const RUNNER_KINDS: Record<RunnerInfo["kind"], string> = {
  local: "Local",
  sandbox: "Sandbox",
  ssh: "SSH",
  kubernetes: "Kubernetes",
};

export const SANDBOX_OFFER = "The agent can run any command as you. The sandbox keeps it from your files and keys.";

/** `SSH: build-box`. */
export function describeRunner({ kind, target }: RunnerInfo): string {
  return kind === "local" || kind === "sandbox" ? target : `${nameIn(RUNNER_KINDS, kind)}: ${target}`;
}

/** Completes "It runs …" with the runner's name. Undefined for a local run. */
export function onRunner(settings: { runner?: string }): string | undefined {
  const runner = runnerOf(settings);
  if (runner === LOCAL) return undefined;
  return runner === SANDBOX ? "in the sandbox" : `on ${runner}`;
}

/** The runner's name, with the place that the run has there or waits for. Undefined for a local run. */
export function describePlace({ settings, place: { where, waiting } }: Run): string | undefined {
  const runner = runnerOf(settings);
  if (runner === LOCAL) return undefined;
  if (waiting) return `${runner}, waiting: ${waiting}`;
  return where && where !== onRunner(settings) ? `${runner}, ${where}` : runner;
}

/** For whoever is about to edit a run's worktree. Undefined if its programs work on that very folder. */
export function describeWorktreeCopy({ settings }: Run): string | undefined {
  const where = onRunner(settings);
  const seconds = LIMITS.exchangeMs / 1000;
  return where && `The run works on a copy ${where}. Edits to the worktree reach it within ${seconds} seconds.`;
}
