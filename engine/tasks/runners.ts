// Which runner a name stands for, by the user's own config. A runner's code is loaded when it is first used.
import { closest } from "fastest-levenshtein";
import type { Installation } from "../agents/installation.ts";
import { agentsOnMachine } from "../agents/sandboxed.ts";
import { VibeError } from "../contract/errors.ts";
import type { RunnerInfo } from "../contract/runner-operations.ts";
import { DEFAULT_CONCURRENCY, DEFAULT_PERMISSIONS, type Permissions, type Settings } from "../contract/settings.ts";
import { isRemote, LOCAL, RUNNER_CONCURRENCY, runnerOf, SANDBOX, type RunnerConfig } from "../contract/runners.ts";
import { readUserConfig } from "../store/config.ts";
import type { Runner } from "../workspace/runners/runner.ts";

export function runnerNames(dataDir: string): string[] {
  return [LOCAL, SANDBOX, ...Object.keys(readUserConfig(dataDir).runners ?? {})];
}

/** @param only A name, which must be a runner's. */
export function listRunners(dataDir: string, only?: string): RunnerInfo[] {
  const usual = runnerOf(readUserConfig(dataDir));
  return (only ? [only] : runnerNames(dataDir)).map((name) => ({
    name,
    ...destinationOf(dataDir, name),
    is_default: name === usual,
    concurrency: concurrencyOf(dataDir, name),
    permissions: permissionsOn(dataDir, name),
  }));
}

function destinationOf(dataDir: string, name: string): Pick<RunnerInfo, "kind" | "target"> {
  if (name === LOCAL) return { kind: "local", target: "This machine, as you" };
  if (name === SANDBOX) return { kind: "sandbox", target: "This machine, kept from your files and keys" };
  const { ssh, kubernetes: cluster } = configOf(dataDir, name);
  if (ssh) return { kind: "ssh", target: ssh.host };
  const scope = [cluster?.context, cluster?.namespace].filter(Boolean).join("/");
  return { kind: "kubernetes", target: [cluster?.image, scope].filter(Boolean).join(" in ") };
}

/** What a task there gets unless it says otherwise. The sandbox keeps an agent from what asking would guard against. */
export function permissionsOn(dataDir: string, name: string): Permissions {
  return readUserConfig(dataDir).permissions ?? (name === SANDBOX ? "all" : DEFAULT_PERMISSIONS);
}

export function requireRunner(dataDir: string, name: string): void {
  if (isRemote(name)) configOf(dataDir, name);
}

/** How many runs work on it at once, in one host. The sandbox is on this machine, and shares its limit. */
export function concurrencyOf(dataDir: string, name: string): number {
  if (!isRemote(name)) return readUserConfig(dataDir).concurrency ?? DEFAULT_CONCURRENCY;
  const { concurrency, ssh } = configOf(dataDir, name);
  return concurrency ?? RUNNER_CONCURRENCY[ssh ? "ssh" : "kubernetes"];
}

/** For any runner but `local`. */
export async function openRunner(project: Installation & { root?: string }, settings: Settings): Promise<Runner> {
  const name = runnerOf(settings);
  if (name === SANDBOX) return openSandbox(project);
  const { ssh, kubernetes } = configOf(project.dataDir, name);
  if (kubernetes)
    return (await import("../workspace/runners/kubernetes/index.ts")).kubernetesRunner(kubernetes, project);
  if (ssh) return (await import("../workspace/runners/ssh.ts")).sshRunner(ssh, project.env);
  throw new VibeError("bad_config", `The runner "${name}" is of a kind that this Vibe doesn't have.`);
}

async function openSandbox(project: Installation & { root?: string }): Promise<Runner> {
  const { sandboxRunner } = await import("../workspace/runners/sandbox/sandbox.ts");
  const { env, dataDir, programs, root } = project;
  const config = readUserConfig(dataDir).sandbox ?? {};
  return sandboxRunner({ env, dataDir, programs, root, config, agents: agentsOnMachine(project) });
}

function configOf(dataDir: string, name: string): RunnerConfig {
  const { runners = {} } = readUserConfig(dataDir);
  if (Object.hasOwn(runners, name)) return runners[name] as RunnerConfig;
  const names = runnerNames(dataDir);
  const advice = `Did you mean "${closest(name, names)}"? The runners are ${names.join(", ")}. Add others under "runners" in your own config.`;
  throw new VibeError("bad_config", `There is no runner "${name}". ${advice}`);
}
