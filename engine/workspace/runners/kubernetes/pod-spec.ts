import type { KubernetesConfig } from "../../../contract/runners.ts";
import type { PlaceRequest } from "../runner.ts";

export const CONTAINER = "vibe";
/** A volume of its own, so that any user can write it, even where the image's files are read-only. */
export const ROOT = "/vibe";

const DEADLINE_SECONDS = 24 * 60 * 60;
/** The first process of a container gets no signal that it doesn't trap. While it waits, a shell reaps orphans. */
const FIRST_PROCESS = "trap 'exit 0' TERM INT; while :; do sleep 3600 & wait; done";

/** The lists that Vibe has an entry in, and the field that names an entry. The user's other lists are taken as they are. */
const LIST_KEYS: Record<string, string> = { containers: "name", volumes: "name", volumeMounts: "mountPath" };

type Fields = Record<string, unknown>;
export type Owner = Pick<PlaceRequest, "run" | "uuid" | "project">;

/** Together, these prove that a pod is this run's. */
export function labelsOf({ run, uuid, project }: Owner): Record<string, string> {
  return { "app.kubernetes.io/managed-by": "vibe", "vibe/project": project, "vibe/run": run, "vibe/uuid": uuid };
}

/** It holds nothing of the user's but what the runner's config says. */
export function podFor({ image, pod = {} }: KubernetesConfig, owner: Owner): object {
  const own = {
    restartPolicy: "Never",
    activeDeadlineSeconds: DEADLINE_SECONDS,
    terminationGracePeriodSeconds: 5,
    automountServiceAccountToken: false,
    enableServiceLinks: false,
    containers: [
      {
        name: CONTAINER,
        image,
        command: ["sh", "-c", FIRST_PROCESS],
        volumeMounts: [{ name: "vibe", mountPath: ROOT }],
      },
    ],
    volumes: [{ name: "vibe", emptyDir: {} }],
  };
  const containers = Array.isArray(pod.containers) && { containers: pod.containers.map(named) };
  return {
    apiVersion: "v1",
    kind: "Pod",
    // A new name each time, since the last pod may still be terminating.
    metadata: { generateName: `vibe-${owner.run}-`, labels: labelsOf(owner) },
    spec: merge(own, { ...pod, ...containers }),
  };
}

/** Only one with both a name and an image can be another container than Vibe's. */
function named(container: unknown): unknown {
  return isFields(container) && !(container.name && container.image) ? { ...container, name: CONTAINER } : container;
}

/** A null takes a field away. */
function merge(own: unknown, theirs: unknown, field = ""): unknown {
  if (Array.isArray(own) && Array.isArray(theirs) && Object.hasOwn(LIST_KEYS, field))
    return mergeLists(own, theirs, LIST_KEYS[field] as string);
  if (!isFields(own) || !isFields(theirs)) return theirs ?? undefined;
  const merged = Object.entries(theirs).map(([name, value]) => [name, merge(own[name], value, name)]);
  return { ...own, ...Object.fromEntries(merged) };
}

function mergeLists(own: unknown[], theirs: unknown[], key: string): unknown[] {
  const merged = [...own];
  for (const entry of theirs) {
    const at = own.findIndex((each) => isFields(each) && isFields(entry) && each[key] === entry[key]);
    if (at < 0) merged.push(entry);
    else merged[at] = merge(merged[at], entry);
  }
  return merged;
}

function isFields(value: unknown): value is Fields {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}
