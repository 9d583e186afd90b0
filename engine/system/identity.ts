import { hostname } from "node:os";
import { z } from "zod";
import { system } from "./os/index.ts";
import { UNKNOWN_START, type Processes } from "./os/operating-system.ts";
import { isPidInUse } from "./os/pids.ts";

export { signalProcess } from "./os/pids.ts";

/** Names one process for all time: a pid alone is reused. */
export const ProcessIdentity = z.object({
  machine: z.string(),
  boot: z.string(),
  /** A pid means nothing outside its namespace, as between a container and its host. */
  namespace: z.string(),
  pid: z.int().min(1),
  started: z.string(),
  /** Tells the machine where its name doesn't: a Mac often takes its name from the network. */
  hardware: z.string().optional(),
});
export type ProcessIdentity = z.infer<typeof ProcessIdentity>;

/** A suspended process is alive. One that can't be seen from here is `elsewhere`, and must be assumed to be. */
export type Liveness = "alive" | "dead" | "elsewhere";

let own: ProcessIdentity | undefined;

export function ownIdentity(): ProcessIdentity {
  if (own) return own;
  const { boot, namespace, started, hardware } = system.processes.identify();
  return (own = { machine: hostname(), boot, namespace, pid: process.pid, started, ...(hardware && { hardware }) });
}

export function livenessOf(identity: ProcessIdentity): Liveness {
  return judgeLiveness(identity, ownIdentity(), system.processes.isAlive);
}

/** Of a Vibe process on this machine, known by no more than its pid and start. */
export function isKnownDead(pid: number, started: string): boolean {
  return livenessOf({ ...ownIdentity(), pid, started }) === "dead";
}

/** Only `alive` is proof that the pid is still that process's, so nothing else may be signalled. */
export function judgeLiveness(
  identity: ProcessIdentity,
  here: ProcessIdentity,
  isAlive: Processes["isAlive"],
): Liveness {
  const { pid, started, boot, hardware } = identity;
  const isThisMachine = hardware && here.hardware ? hardware === here.hardware : identity.machine === here.machine;
  // The boot is compared first because a laptop's name can change with its network. A sandbox may hide it.
  if (boot && here.boot) {
    if (boot !== here.boot) return isThisMachine ? "dead" : "elsewhere";
  } else if (!isThisMachine) return "elsewhere";
  if (identity.namespace !== here.namespace) return "elsewhere";
  if (pid === here.pid) return started === here.started ? "alive" : "dead";
  if (started === UNKNOWN_START) return isPidInUse(pid) ? "elsewhere" : "dead";
  const answer = isAlive(pid, started);
  return answer === undefined ? "elsewhere" : answer ? "alive" : "dead";
}
