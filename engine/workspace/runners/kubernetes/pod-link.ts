import { join } from "node:path";
import { Duplex, PassThrough, type Readable } from "node:stream";
import { callbackify } from "node:util";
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
/** The exit code of a program that got SIGKILL, as all do when their container ends. */
const KILLED = 137;

/** As `Pods.endOf`. */
type AskForEnd = (wasKilled: boolean) => Promise<string | undefined>;

export interface Surroundings {
  env: Environment;
  /** The folder of Vibe's own built programs. */
  programs: string;
}

/** Each shell and each forwarded connection is a WebSocket of its own, in this process. */
export class PodLink implements Link {
  readonly where: string;
  readonly root = ROOT;
  whyGone: string | undefined;
  readonly #cluster: Cluster;
  readonly #pod: string;
  readonly #surroundings: Surroundings;
  readonly #askForEnd: AskForEnd;
  readonly #open = new Set<Channels>();
  #isClosed = false;

  constructor(cluster: Cluster, pod: string, surroundings: Surroundings, askForEnd: AskForEnd) {
    this.where = `in the pod ${pod}`;
    this.#cluster = cluster;
    this.#pod = pod;
    this.#surroundings = surroundings;
    this.#askForEnd = askForEnd;
  }

  shell(): Pipes {
    const { channels, stdin, stdout, stderr, code } = exec(this.#cluster, this.#pod, READ_SCRIPT);
    this.#keep(channels);
    let isHungUp = false;
    const inquiry = code.then(async (ending) => {
      if (isHungUp || this.#isClosed || (ending !== null && ending !== KILLED)) return;
      const words = await this.#askForEnd(ending === KILLED);
      if (words) this.whyGone = `The pod ${this.#pod} is gone: ${words}.`;
    });
    const close = (): void => {
      isHungUp = true;
      channels.close();
    };
    return {
      stdin,
      stdout: endingAfter(inquiry, stdout),
      stderr: endingAfter(inquiry, stderr),
      dropsLastOutput: true,
      close,
    };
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
    this.#isClosed = true;
    for (const channels of this.#open) channels.close();
    await Promise.all([...this.#open].map(({ closed }) => closed));
  }

  #keep(channels: Channels): void {
    this.#open.add(channels);
    void channels.closed.then(() => this.#open.delete(channels));
  }
}

function endingAfter(inquiry: Promise<void>, output: Readable): Readable {
  return output.pipe(new PassThrough({ flush: callbackify(() => inquiry) }));
}
