import type { V1ContainerStatus, V1Pod } from "@kubernetes/client-node";
import { firstLine } from "../../../contract/wording.ts";
import { CONTAINER } from "./pod-spec.ts";

/** `words` are the cluster's. */
export type PodState =
  | { is: "running" | "starting" }
  | { is: "pending" | "without_image" | "broken" | "crowded_out" | "gone"; words: string };

const NO_IMAGE = /^(ErrImage|ImagePullBackOff|InvalidImageName|ImageInspectError|RegistryUnavailable|Signature)/;
const BROKEN = /^(CreateContainer|RunContainerError|CrashLoopBackOff)/;
/** The node or the registry limits pulls, and the node tries again. */
const THROTTLED = /pull QPS exceeded|too ?many ?requests/i;

/** @param now By the cluster's clock. */
export function stateOf({ metadata, spec, status = {} }: V1Pod, now: number): PodState {
  const containers = [...(status.initContainerStatuses ?? []), ...(status.containerStatuses ?? [])];
  const own = containers.find(({ name }) => name === CONTAINER)?.state;
  // The node takes a while to act on a deadline.
  const deadline = new Date(status.startTime ?? now).getTime() + (spec?.activeDeadlineSeconds ?? Infinity) * 1000;
  if (metadata?.deletionTimestamp) return { is: "gone", words: "it was deleted" };
  if (now >= deadline) return { is: "gone", words: "it passed its deadline" };
  if (status.phase === "Failed" && /^(OutOf|Evicted|Preempting)/.test(status.reason ?? ""))
    return { is: "crowded_out", words: wordsOf(status) };
  if (status.phase === "Failed" || status.phase === "Succeeded" || own?.terminated)
    return { is: "gone", words: wordsOf(status) || endOf(containers) };
  if (own?.running) return { is: "running" };

  for (const waiting of containers.flatMap(({ state }) => state?.waiting ?? [])) {
    const words = wordsOf(waiting);
    if (NO_IMAGE.test(waiting.reason ?? "")) return { is: THROTTLED.test(words) ? "pending" : "without_image", words };
    if (BROKEN.test(waiting.reason ?? "")) return { is: "broken", words };
  }
  const unplaced = status.conditions?.find((each) => each.type === "PodScheduled" && each.status === "False");
  return unplaced ? { is: "pending", words: wordsOf(unplaced) } : { is: "starting" };
}

export function wordsOf({ reason, message }: { reason?: string; message?: string }): string {
  return firstLine(message || reason || "", 600).replace(/\.$/, "");
}

function endOf(containers: V1ContainerStatus[]): string {
  const failed = containers.find(({ state }) => state?.terminated?.exitCode);
  const end = failed?.state?.terminated;
  return end ? `the container "${failed.name}" exited with code ${end.exitCode} (${wordsOf(end)})` : "it has ended";
}
