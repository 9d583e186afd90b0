import { join } from "node:path";
import { Duplex } from "node:stream";
import type { Environment } from "../../../system/environment.ts";
import type { LaunchPlan } from "../../../system/supervisor.ts";
import { READ_SCRIPT, type Link, type Pipes } from "../runner.ts";
import { Channels } from "./channels.ts";
import type { Cluster } from "./cluster.ts";
import { exec } from "./exec.ts";
import { ROOT } from "./pod-spec.ts";

/** A forwarded port can't be closed in one direction. So once its client has finished, silence ends it. */
const LINGER_MS = 2000;
/** Each channel of a forwarded port begins with the port's number. */
const PORT_BYTES = 2;

export interface Surroundings {
  env: Environment;
  /** The folder of Vibe's own built programs. */
  programs: string;
}

/** Each shell and each forwarded connection is a WebSocket of its own, in this process. */
export class PodLink implements Link {
  readonly where: string;
  readonly root = ROOT;
  readonly #cluster: Cluster;
  readonly #pod: string;
  readonly #surroundings: Surroundings;
  readonly #open = new Set<Channels>();

  constructor(cluster: Cluster, pod: string, surroundings: Surroundings) {
    this.where = `in the pod ${pod}`;
    this.#cluster = cluster;
    this.#pod = pod;
    this.#surroundings = surroundings;
  }

  shell(): Pipes {
    const { channels, stdin, stdout, stderr } = exec(this.#cluster, this.#pod, READ_SCRIPT);
    this.#keep(channels);
    return { stdin, stdout, stderr, close: () => channels.close() };
  }

  connect(port: number): Duplex {
    const path = `${this.#cluster.namespacePath}/pods/${this.#pod}/portforward?ports=${port}`;
    const channels = new Channels((signal) => this.#cluster.upgrade(path, ["v4.channel.k8s.io"], signal));
    this.#keep(channels);
    const close = (): void => channels.close();
    const readable = channels.output(0, PORT_BYTES);
    // The second channel speaks only when the connection has failed.
    channels.output(1, PORT_BYTES).once("data", close);
    const writable = channels.input(0, () => {
      const timer = setTimeout(() => (readable.readableLength > 0 ? timer.refresh() : close()), LINGER_MS).unref();
      readable.on("data", () => timer.refresh()).once("close", () => clearTimeout(timer));
    });
    return Duplex.from({ readable, writable })
      .on("error", () => {})
      .on("close", close);
  }

  terminal(file: string): Omit<LaunchPlan, "cwd"> {
    const { env, programs } = this.#surroundings;
    const { name, namespace, paths } = this.#cluster.context;
    const args = [join(programs, "pod-terminal.js"), name, namespace, this.#pod, file];
    return { command: process.execPath, args, env: { ...env, KUBECONFIG: paths, ELECTRON_RUN_AS_NODE: "1" } };
  }

  async close(): Promise<void> {
    for (const channels of this.#open) channels.close();
    await Promise.all([...this.#open].map(({ closed }) => closed));
  }

  #keep(channels: Channels): void {
    this.#open.add(channels);
    void channels.closed.then(() => this.#open.delete(channels));
  }
}
