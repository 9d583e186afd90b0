import { messageOf } from "../../../contract/errors.ts";
import type { KubernetesConfig } from "../../../contract/runners.ts";
import type { PlaceRequest, Runner } from "../runner.ts";
import { Cluster } from "./cluster.ts";
import { examine } from "./findings.ts";
import { readContext } from "./kubeconfig.ts";
import { PodLink, type Surroundings } from "./pod-link.ts";
import { Pods } from "./pods.ts";
import { explain } from "./refusals.ts";

/** A pod for each run while it works, in a cluster that the user's kubeconfig leads to. */
export function kubernetesRunner(config: KubernetesConfig, surroundings: Surroundings): Runner {
  // Read once, so that a pod is removed where it was made, even if the user has switched contexts meanwhile.
  let known: Cluster | undefined;
  const open = (): Cluster => (known ??= new Cluster(readContext(config, surroundings.env)));
  const linkTo = (pod: string, request: PlaceRequest): PodLink =>
    new PodLink(open(), pod, surroundings, (wasKilled) => new Pods(open(), request).endOf(pod, wasKilled));

  async function withPods<Result>(request: PlaceRequest, work: (pods: Pods) => Promise<Result>): Promise<Result> {
    const cluster = open();
    return work(new Pods(cluster, request)).catch((error: unknown) => {
      throw explain(error, cluster.context);
    });
  }

  return {
    isFleeting: true,
    seesHome: false,
    enter: async (request) => linkTo(await withPods(request, (pods) => pods.start(config)), request),
    async reenter(request) {
      const pod = await withPods(request, (pods) => pods.running());
      return pod === undefined ? undefined : linkTo(pod, request);
    },
    remove: (request) => withPods(request, (pods) => pods.remove()),
    async test(signal) {
      try {
        return await examine(open(), config, signal);
      } catch (error) {
        return [{ ok: false, text: messageOf(error) }];
      }
    },
  };
}
