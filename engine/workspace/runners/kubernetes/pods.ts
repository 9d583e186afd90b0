import { setTimeout as sleep } from "node:timers/promises";
import type { CoreV1EventList, V1Pod, V1PodList } from "@kubernetes/client-node";
import type { KubernetesConfig } from "../../../contract/runners.ts";
import { runnerFailure, type PlaceRequest } from "../runner.ts";
import { Refusal, type Cluster } from "./cluster.ts";
import { labelsOf, podFor } from "./pod-spec.ts";
import { stateOf, wordsOf, type PodState } from "./pod-state.ts";
import {
  endWaitForRoom,
  isOutage,
  isOverQuota,
  isWaitingForRoom,
  waitForRoom,
  wordsOf as wordsOfRefusal,
} from "./refusals.ts";

const FIRST_POLL_MS = 200;
const LAST_POLL_MS = 3000;
/** A pod that takes longer to start is held up by something that the user should know of. */
const ORDINARY_START_MS = 10_000;
/** For how long a run that is waiting already bears with a cluster that doesn't answer. */
const OUTAGE_MS = 60_000;
/** A run whose connection has broken pauses no later than this, even if it can't be told why. */
const INQUIRY_MS = 3000;

interface Pod {
  name: string;
  uid: string;
  state: PodState;
  isTerminating: boolean;
}

/** The pods of one run. There is one at most, beside those that are gone and not yet removed. */
export class Pods {
  readonly #cluster: Cluster;
  readonly #request: PlaceRequest;
  readonly #path: string;

  constructor(cluster: Cluster, request: PlaceRequest) {
    this.#cluster = cluster;
    this.#request = request;
    this.#path = `${cluster.namespacePath}/pods`;
  }

  /** The name of the one that can be entered now. */
  async running(): Promise<string | undefined> {
    return (await this.#list()).find(isRunning)?.name;
  }

  /** Gives the name of one that runs, however long that takes. One that doesn't get there is removed. */
  async start(config: KubernetesConfig): Promise<string> {
    const list = (): Promise<Pod[]> => this.#list();
    const pods = await (isWaitingForRoom(this.#request.uuid) ? this.#patiently(list) : list());
    const found = pods.find(isRunning) ?? pods.find(({ state }) => state.is === "starting" || state.is === "pending");
    await Promise.all(pods.filter((pod) => pod !== found).map((pod) => this.#delete(pod)));
    const pod = found ?? (await this.#create(config));
    try {
      await this.#awaitStart(pod, config);
    } catch (error) {
      await this.#delete(pod).catch(() => {});
      throw error;
    }
    endWaitForRoom(this.#request.uuid);
    return pod.name;
  }

  /**
   * Why a pod that ran has ended, in the cluster's words. Undefined if it runs still, or the cluster doesn't say soon.
   *
   * @param wasKilled Whether a program in it was. The node then takes a moment to report a container's end.
   */
  async endOf(name: string, wasKilled: boolean): Promise<string | undefined> {
    const signal = AbortSignal.timeout(INQUIRY_MS);
    try {
      for (; ; await sleep(FIRST_POLL_MS, undefined, { signal })) {
        const state = await this.#look({ name }, signal);
        if (state.is === "gone" || state.is === "crowded_out") return state.words;
        if (!wasKilled) return undefined;
      }
    } catch {
      return undefined;
    }
  }

  async remove(): Promise<void> {
    await Promise.all((await this.#list()).map((pod) => this.#delete(pod)));
  }

  async #list(): Promise<Pod[]> {
    const labels = Object.entries(labelsOf(this.#request));
    const query = new URLSearchParams({ labelSelector: labels.map((label) => label.join("=")).join() });
    const { body, at } = await this.#get<V1PodList>(`${this.#path}?${query.toString()}`);
    return body.items
      .filter(({ metadata }) => labels.every(([name, value]) => metadata?.labels?.[name] === value))
      .map((pod) => summarize(pod, at));
  }

  /** It can't be stopped, since a pod might then appear after the run has looked for one to remove. */
  async #create(config: KubernetesConfig): Promise<Pod> {
    try {
      // Otherwise a misspelt field in `pod` would be dropped without a word.
      const path = `${this.#path}?fieldValidation=Strict`;
      const { body, at } = await this.#cluster.request<V1Pod>("POST", path, podFor(config, this.#request));
      return summarize(body, at);
    } catch (error) {
      throw isOverQuota(error) ? waitForRoom(this.#request.uuid, wordsOfRefusal(error)) : error;
    }
  }

  /** The uid keeps it from deleting another pod that has taken the name. */
  async #delete({ name, uid, isTerminating }: Pod): Promise<void> {
    if (isTerminating) return;
    await this.#cluster.request("DELETE", `${this.#path}/${name}`, { preconditions: { uid } }).catch((error) => {
      if (!(error instanceof Refusal && [404, 409].includes(error.status))) throw error;
    });
  }

  async #awaitStart(pod: Pod, { image }: KubernetesConfig): Promise<void> {
    const { uuid, tell } = this.#request;
    const began = performance.now();
    let placedAt = began;
    const told = new Set<string>();
    for (let { state } = pod; state.is !== "running"; state = await this.#patiently(() => this.#look(pod))) {
      if (state.is === "crowded_out") throw waitForRoom(uuid, state.words);
      if (state.is === "without_image") {
        const advice = `Correct the runner's "image", or give its "pod" the imagePullSecrets that the registry needs.`;
        throw runnerFailure(`The cluster can't pull an image for the run's pod: ${state.words}. ${advice}`);
      }
      if (state.is === "broken" || state.is === "gone") {
        const advice = `Check the runner's "pod", and that the image ${image} has sh and sleep.`;
        throw runnerFailure(`The pod ${pod.name} didn't start: ${state.words}. ${advice}`);
      }
      const waited = performance.now() - began;
      if (state.is === "pending") placedAt = performance.now();
      const isSlow = performance.now() - placedAt > ORDINARY_START_MS;
      const reason = state.is === "pending" ? state.words : isSlow && (await this.#hindrance(pod));
      if (reason && !told.has(reason)) {
        told.add(reason);
        tell({ type: "place_awaited", reason });
      }
      await this.#sleep(Math.min(Math.max(waited / 10, FIRST_POLL_MS), LAST_POLL_MS));
    }
  }

  async #patiently<Result>(ask: () => Promise<Result>): Promise<Result> {
    const began = performance.now();
    for (;;) {
      try {
        return await ask();
      } catch (error) {
        if (!isOutage(error) || performance.now() - began > OUTAGE_MS) throw error;
      }
      await this.#sleep(LAST_POLL_MS);
    }
  }

  #sleep(ms: number): Promise<void> {
    const { signal } = this.#request;
    return sleep(ms, undefined, { signal }).catch(() => signal.throwIfAborted());
  }

  async #look({ name, uid }: { name: string; uid?: string }, signal?: AbortSignal): Promise<PodState> {
    const answer = await this.#get<V1Pod>(`${this.#path}/${name}`, signal).catch((error: unknown) => {
      if (!(error instanceof Refusal && error.status === 404)) throw error;
    });
    return answer && (uid === undefined || answer.body.metadata?.uid === uid)
      ? stateOf(answer.body, answer.at)
      : { is: "gone", words: "it was deleted" };
  }

  /** Only a pod's events tell of a long pull, or of a volume that can't be mounted. */
  async #hindrance({ uid }: Pod): Promise<string | undefined> {
    const query = new URLSearchParams({ fieldSelector: `involvedObject.uid=${uid}` });
    const answer = await this.#get<CoreV1EventList>(`${this.#cluster.namespacePath}/events?${query.toString()}`).catch(
      () => {},
    );
    // They are listed by name, which ends in the time.
    const latest = answer?.body.items.at(-1);
    const isHindrance = latest?.reason === "Pulling" || latest?.type === "Warning";
    return isHindrance ? wordsOf(latest) : undefined;
  }

  #get<Body>(path: string, signal = this.#request.signal): Promise<{ body: Body; at: number }> {
    return this.#cluster.request<Body>("GET", path, undefined, signal);
  }
}

function summarize(pod: V1Pod, now: number): Pod {
  const { name = "", uid = "", deletionTimestamp } = pod.metadata ?? {};
  return { name, uid, state: stateOf(pod, now), isTerminating: Boolean(deletionTimestamp) };
}

function isRunning({ state }: Pod): boolean {
  return state.is === "running";
}
