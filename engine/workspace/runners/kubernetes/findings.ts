// What can be told of a cluster without making a pod.
import type { V1SelfSubjectAccessReview, VersionInfo } from "@kubernetes/client-node";
import { messageOf } from "../../../contract/errors.ts";
import type { KubernetesConfig } from "../../../contract/runners.ts";
import type { Finding } from "../runner.ts";
import type { Cluster } from "./cluster.ts";
import { podFor } from "./pod-spec.ts";
import { explain, isOverQuota, ROLE_ADVICE, TOO_OLD, wordsOf } from "./refusals.ts";

const OLDEST_MINOR_VERSION = 30;
const REVIEWS = "/apis/authorization.k8s.io/v1/selfsubjectaccessreviews";

/** As in resources/kubernetes/role.yaml. */
const RIGHTS = {
  pods: ["create", "get", "list", "delete"],
  "pods/exec": ["create", "get"],
  "pods/portforward": ["create", "get"],
  events: ["list"],
};

/** Stops at the first thing that is missing, since the later ones would only repeat it. */
export async function examine(cluster: Cluster, config: KubernetesConfig, signal: AbortSignal): Promise<Finding[]> {
  const findings: Finding[] = [];
  for (const check of [checkVersion, checkRights, checkPod]) {
    const finding = await check(cluster, signal, config).catch((error: unknown) => ({
      ok: false,
      text: messageOf(explain(error, cluster.context)),
    }));
    findings.push(finding);
    if (!finding.ok) break;
  }
  return findings;
}

async function checkVersion(cluster: Cluster, signal: AbortSignal): Promise<Finding> {
  const { name, server } = cluster.context;
  const { body } = await cluster.request<VersionInfo>("GET", "/version", undefined, signal);
  const text = `The context "${name}" leads to Kubernetes ${body.gitVersion} at ${server}.`;
  const isOld = body.major === "1" && Number.parseInt(body.minor) < OLDEST_MINOR_VERSION;
  return isOld ? { ok: false, text: `${text} ${TOO_OLD}` } : { ok: true, text };
}

async function checkRights(cluster: Cluster, signal: AbortSignal): Promise<Finding> {
  const { namespace } = cluster.context;
  const lacks = async (path: string, verb: string): Promise<string[]> => {
    const [resource, subresource] = path.split("/");
    const review = { spec: { resourceAttributes: { namespace, verb, resource, subresource } } };
    const { body } = await cluster.request<V1SelfSubjectAccessReview>("POST", REVIEWS, review, signal);
    return body.status?.allowed ? [] : [`${verb} ${path}`];
  };
  const asking = Object.entries(RIGHTS).flatMap(([path, verbs]) => verbs.map((verb) => lacks(path, verb)));
  const missing = (await Promise.all(asking)).flat();
  if (missing.length === 0) return { ok: true, text: `You have the rights it needs in the namespace "${namespace}".` };
  return { ok: false, text: `In the namespace "${namespace}", you may not: ${missing.join(", ")}. ${ROLE_ADVICE}` };
}

/** A dry run meets the namespace, the cluster's policies and any mistake in `pod`. */
async function checkPod(cluster: Cluster, signal: AbortSignal, config: KubernetesConfig): Promise<Finding> {
  const path = `${cluster.namespacePath}/pods?dryRun=All&fieldValidation=Strict`;
  try {
    await cluster.request("POST", path, podFor(config, { run: "test", uuid: "test", project: "test" }), signal);
    return { ok: true, text: `The cluster would take a pod. The image ${config.image} is first tried by a run.` };
  } catch (error) {
    if (!isOverQuota(error)) throw error;
    return { ok: true, text: `A run would wait for room now: ${wordsOf(error)}.` };
  }
}
