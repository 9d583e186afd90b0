import { execFileSync } from "node:child_process";
import { readFileSync, readlinkSync } from "node:fs";
import { hostname } from "node:os";
import { z } from "zod";
import { systemCode } from "../contract/errors.ts";
import { startTimeOf } from "./process-table.ts";

/** Names one process for all time: a pid alone is reused. */
export const ProcessIdentity = z.object({
  machine: z.string(),
  boot: z.string(),
  /** A pid means nothing outside its namespace, as between a container and its host. */
  namespace: z.string(),
  pid: z.int().min(1),
  started: z.string(),
});
export type ProcessIdentity = z.infer<typeof ProcessIdentity>;

let own: ProcessIdentity | undefined;

export function ownIdentity(): ProcessIdentity {
  own ??= {
    machine: hostname(),
    boot: bootId(),
    namespace: process.platform === "linux" ? readlinkSync("/proc/self/ns/pid") : "",
    pid: process.pid,
    started: startTimeOf(process.pid) ?? "",
  };
  return own;
}

function bootId(): string {
  if (process.platform === "linux") return readFileSync("/proc/sys/kernel/random/boot_id", "utf8").trim();
  if (process.platform !== "darwin") return hostname();
  return execFileSync("/usr/sbin/sysctl", ["-n", "kern.bootsessionuuid"], { encoding: "utf8" }).trim();
}

/** A suspended process is alive. One that can't be seen from here is `elsewhere`, and must be assumed to be. */
export function livenessOf(identity: ProcessIdentity): "alive" | "dead" | "elsewhere" {
  const here = ownIdentity();
  // The boot is compared first because a laptop's name can change with its network.
  if (identity.boot !== here.boot) return identity.machine === here.machine ? "dead" : "elsewhere";
  if (identity.namespace !== here.namespace) return "elsewhere";
  return startTimeOf(identity.pid) === identity.started ? "alive" : "dead";
}

/** Signals a process that may have just ended. */
export function signalProcess(pid: number, signal: NodeJS.Signals): void {
  try {
    process.kill(pid, signal);
  } catch (error) {
    if (systemCode(error) !== "ESRCH" && systemCode(error) !== "EPERM") throw error;
  }
}
