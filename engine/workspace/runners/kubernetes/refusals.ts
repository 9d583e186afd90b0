// What the user is told when the cluster says no.
import { Wait, type Pause } from "../../../contract/pause.ts";
import { runnerFailure } from "../runner.ts";
import { Refusal, Silence } from "./cluster.ts";
import type { Context } from "./kubeconfig.ts";
import { exceedsWholeQuota } from "./quota.ts";

export const ROLE_ADVICE = "Ask for the Role in Vibe's resources/kubernetes/role.yaml.";
export const TOO_OLD =
  "Vibe needs Kubernetes 1.30 or later, and any proxy in between must pass on the protocol v5.channel.k8s.io. Without it, a program in a pod can't be told that its input has ended.";

const SOONEST_RETRY_MS = 3000;
const LATEST_RETRY_MS = 60_000;

/** By a run's uuid, since when it has found no room and when it last looked. */
const waits = new Map<string, { since: number; last: number }>();

/** The longer a run has waited, the more seldom it tries, since each try adds to its log. */
export function waitForRoom(uuid: string, words: string): Wait {
  const now = Date.now();
  for (const [each, { last }] of waits) if (now - last > 2 * LATEST_RETRY_MS) waits.delete(each);
  const since = waits.get(uuid)?.since ?? now;
  waits.set(uuid, { since, last: now });
  const delay = Math.min(Math.max((now - since) / 5, SOONEST_RETRY_MS), LATEST_RETRY_MS);
  return new Wait("runner_full", `The cluster has no room for the run's pod: ${words}.`, now + delay);
}

export function isWaitingForRoom(uuid: string): boolean {
  return Date.now() - (waits.get(uuid)?.last ?? 0) < 2 * LATEST_RETRY_MS;
}

export function endWaitForRoom(uuid: string): void {
  waits.delete(uuid);
}

/** Whether waiting can help. The last two come of a quota that is new, and of many pods that are counted against one at once. */
export function isOverQuota(error: unknown): error is Refusal {
  return (
    error instanceof Refusal &&
    /exceeded quota|status unknown for quota|cannot be fulfilled on resourcequotas/.test(error.message) &&
    !exceedsWholeQuota(error.message)
  );
}

/** As when the API server restarts, or a laptop changes networks. */
export function isOutage(error: unknown): boolean {
  return error instanceof Silence || (error instanceof Refusal && (error.status >= 500 || error.status === 429));
}

/** Without the name of the pod, which is another in each try. */
export function wordsOf({ message }: Refusal): string {
  return message.replace(/^pods "[^"]*" is forbidden: /, "");
}

/** Any other error than the cluster's is in the user's words already. */
export function explain<Other>(error: Other, { name, namespace }: Context): Pause | Other {
  if (error instanceof Silence) return runnerFailure(error.message);
  if (!(error instanceof Refusal)) return error;
  const { status, kind } = error;
  const words = wordsOf(error);
  if (status === 401)
    return runnerFailure(`The cluster doesn't accept the credentials of the context "${name}". Sign in to it again.`);
  if (status === 404 && kind === "namespaces")
    return runnerFailure(`The cluster has no namespace "${namespace}". Create it, or set the runner's "namespace".`);
  if (status === 403 && / cannot \w+ resource /.test(words))
    return runnerFailure(`The cluster refuses: ${words}. Check the runner's "namespace". ${ROLE_ADVICE}`);
  if (exceedsWholeQuota(words)) {
    const advice = `Ask for less in the runner's "pod", or have the quota raised.`;
    return runnerFailure(`The run's pod is larger than the whole quota: ${words}. ${advice}`);
  }
  if ([400, 403, 422].includes(status))
    return runnerFailure(`The cluster refuses the pod: ${words}. Change the runner's "pod" to suit it.`);
  return runnerFailure(`The cluster of the context "${name}" failed: ${words}. Try again once it works.`);
}
