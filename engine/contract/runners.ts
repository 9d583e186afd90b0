// Where a run's programs run. Only the user's own config can define a runner or loosen the sandbox.
import { z } from "zod";

export const LOCAL = "local";
export const SANDBOX = "sandbox";

/** How many runs work at once on a runner that names no `concurrency`. */
export const RUNNER_CONCURRENCY = { ssh: 4, kubernetes: 20 };

const Word = z.string().trim().min(1).max(255);

export const RunnerName = z
  .string()
  .trim()
  .toLowerCase()
  .regex(/^[a-z0-9][\w.-]{0,62}$/, "Name a runner with letters, digits, dots and dashes.");

export const SshConfig = z.strictObject({
  /** As `ssh` takes it: an alias from its config, `user@host` or `ssh://user@host:port`. */
  host: Word.regex(
    /^[^\s-]\S*$/,
    "Give only the host, such as build-box or me@build-box. Options go in your SSH config.",
  ),
  /** Vibe's folder there. A relative one is in the home folder. */
  folder: Word.optional(),
});
export type SshConfig = z.infer<typeof SshConfig>;

export const KubernetesConfig = z.strictObject({
  /** These two are the kubeconfig's current ones by default. */
  context: Word.optional(),
  namespace: Word.optional(),
  image: Word,
  /** Merged into the pod's spec. */
  pod: z.record(z.string(), z.json()).optional(),
});
export type KubernetesConfig = z.infer<typeof KubernetesConfig>;

export const RunnerConfig = z
  .strictObject({
    ssh: SshConfig.optional(),
    kubernetes: KubernetesConfig.optional(),
    concurrency: z.int().min(1).max(1000).optional(),
  })
  .refine(({ ssh, kubernetes }) => !ssh !== !kubernetes, `Give a runner either "ssh" or "kubernetes".`);
export type RunnerConfig = z.infer<typeof RunnerConfig>;

export const RunnersConfig = z
  .record(RunnerName, RunnerConfig)
  .refine((all) => !(LOCAL in all || SANDBOX in all), `"${LOCAL}" and "${SANDBOX}" are built in. Choose another name.`);

/** The folder or the pod that a run has on its runner. */
export const Place = z.object({
  /** Completes "It runs …": `on build-box`. Null while it has none. */
  where: z.string().nullable(),
  /** What it waits for, in the runner's own words. */
  waiting: z.string().nullable(),
});
export type Place = z.infer<typeof Place>;

/** A run from before there were runners names none. */
export function runnerOf({ runner = LOCAL }: { runner?: string }): string {
  return runner;
}

export function isRemote(runner: string): boolean {
  return runner !== LOCAL && runner !== SANDBOX;
}

/** The port that a run has on its runner. It is another than at home, since the two may be one machine. */
export function portThere(port: number): number {
  const there = 10_000 + (port % 10_000);
  return there === port ? port - 5000 : there;
}

/** The agents as a task on the runner can choose them. Another machine has its own, so none counts as missing. */
export function agentsOn<Agent extends { installed: boolean }>(
  settings: { runner?: string },
  agents: Agent[],
): Agent[] {
  return isRemote(runnerOf(settings)) ? agents.map((agent) => ({ ...agent, installed: true })) : agents;
}
