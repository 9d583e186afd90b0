import { randomBytes } from "node:crypto";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import type { IncomingMessage } from "node:http";
import { request } from "node:https";
import { connect, createServer, type AddressInfo, type Socket } from "node:net";
import { join } from "node:path";
import { json, text } from "node:stream/consumers";
import type { V1PodList } from "@kubernetes/client-node";
import { expect, inject } from "vitest";
import type { KubernetesConfig } from "../../../engine/contract/runners.ts";
import { BUILT_FIXTURES, PACKAGE_ROOT } from "../paths.ts";
import type { World } from "../world.ts";
import { whyNoCluster } from "./cluster-keeper.ts";
import type { JoinedRunner, TestRunner } from "./test-runner.ts";

export const IMAGE = "localhost/vibe-test:1";

/** A request by the cluster's administrator. A text is sent as YAML. */
export async function asAdmin<Body>(method: string, path: string, content?: object | string): Promise<Body> {
  const { folder, tokens } = inject("cluster");
  const body = typeof content === "object" ? JSON.stringify(content) : (content ?? "");
  const type = method === "PATCH" ? "merge-patch+json" : typeof content === "string" ? "yaml" : "json";
  const headers = {
    authorization: `Bearer ${tokens.admin}`,
    "content-type": `application/${type}`,
    "content-length": Buffer.byteLength(body),
  };
  const ca = readFileSync(join(folder, "apiserver.crt"));
  const way = { socketPath: join(folder, "api.sock"), host: "127.0.0.1" };
  const asking = request({ ...way, agent: false, ca, method, path, headers }).end(body);
  const [response] = (await once(asking, "response")) as [IncomingMessage];
  if (response.statusCode! >= 300) throw new Error(`${method} ${path}: ${await text(response)}`);
  return (await json(response)) as Body;
}

/** A `pod` in which these paths of this machine are at the same place. */
export function podSeeing(paths: string[], container: object = {}) {
  const volumeMounts = paths.map((mountPath, index) => ({ name: `host-${index}`, mountPath }));
  return {
    volumes: volumeMounts.map(({ name, mountPath }) => ({ name, hostPath: { path: mountPath } })),
    containers: [{ imagePullPolicy: "Never", volumeMounts, ...container }],
  };
}

/** Gives a world a namespace of its own in a real cluster, and a kubeconfig whose user has only the Role that Vibe ships. */
export async function joinCluster(world: World) {
  const { folder, tokens } = inject("cluster");
  expect(await text(connect(join(folder, "start.sock")))).toBe("ready");
  const namespace = `world-${randomBytes(4).toString("hex")}`;
  const path = `/api/v1/namespaces/${namespace}`;
  const rbacPath = `/apis/rbac.authorization.k8s.io/v1/namespaces/${namespace}`;
  await asAdmin("POST", "/api/v1/namespaces", { metadata: { name: namespace } });
  await asAdmin(
    "POST",
    `${rbacPath}/roles`,
    readFileSync(join(PACKAGE_ROOT, "resources/kubernetes/role.yaml"), "utf8"),
  );
  await asAdmin("POST", `${rbacPath}/rolebindings`, {
    metadata: { name: "vibe" },
    roleRef: { kind: "Role", name: "vibe" },
    subjects: [{ kind: "User", name: "developer" }],
  });
  await asAdmin("POST", `${path}/serviceaccounts`, { metadata: { name: "default" } });

  const wires = new Set<Socket>();
  const state = { isDown: false, refused: 0, bytesSent: 0 };
  const relay = createServer({ noDelay: true }, (near) => {
    if (state.isDown) state.refused += 1;
    if (state.isDown) return void near.destroy();
    const far = connect(join(folder, "api.sock"));
    near.on("data", (chunk: Buffer) => (state.bytesSent += chunk.length));
    for (const [one, other] of [
      [near, far],
      [far, near],
    ] as const) {
      wires.add(one.on("error", () => other.destroy()).on("close", () => wires.delete(one)));
      one.pipe(other);
    }
  }).listen(0, "127.0.0.1");
  await once(relay, "listening");

  const server = `https://127.0.0.1:${(relay.address() as AddressInfo).port}`;
  /** The world's kubeconfig, with this as its user. */
  const signIn = (user: object) =>
    world.home.write({
      ".kube/config": {
        "current-context": "test",
        contexts: [{ name: "test", context: { cluster: "test", user: "test", namespace } }],
        clusters: [{ name: "test", cluster: { server, "certificate-authority": join(folder, "apiserver.crt") } }],
        users: [{ name: "test", user }],
      },
    });
  signIn({ token: tokens.developer });

  const pods = async () => (await asAdmin<V1PodList>("GET", `${path}/pods`)).items;
  const places = async () => (await pods()).map(({ metadata }) => metadata!.name!);
  const cut = () => wires.forEach((wire) => wire.destroy());
  async function destroy() {
    const doomed = await places();
    await asAdmin("DELETE", `${path}/pods`);
    await expect.poll(async () => (await places()).filter((name) => doomed.includes(name))).toEqual([]);
  }
  world.beforeRemoval(async () => {
    cut();
    relay.close();
    await asAdmin("DELETE", `${path}/pods`);
  });
  const seen = [process.execPath, BUILT_FIXTURES, world.folder("agents").path];
  const kubernetes: KubernetesConfig = { image: IMAGE, pod: podSeeing(seen) };
  return {
    namespace,
    path,
    rbacPath,
    tokens,
    /** The paths that a scripted agent needs. */
    seen,
    state,
    signIn,
    pods,
    /** Changes the runner in the user's config. */
    configure(change: Partial<KubernetesConfig>) {
      const runners = { cluster: { kubernetes: { ...kubernetes, ...change } } };
      world.data.write({ "config.json": { ...JSON.parse(world.data.read("config.json")), runners } });
    },
    config: { runners: { cluster: { kubernetes } } },
    places,
    cut,
    /** Nothing more gets through, and neither end is told. */
    freeze: () => wires.forEach((wire) => wire.unpipe().pause()),
    destroy,
  } satisfies JoinedRunner & Record<string, unknown>;
}

export const clusterRunner = { name: "cluster", whyNot: whyNoCluster(), join: joinCluster } satisfies TestRunner;
