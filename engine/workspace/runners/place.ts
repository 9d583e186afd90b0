import { randomBytes } from "node:crypto";
import { readdirSync, rmSync } from "node:fs";
import { join } from "node:path";
import type { Readable, Writable } from "node:stream";
import { setTimeout as sleep } from "node:timers/promises";
import { LIMITS } from "../../contract/limits.ts";
import { holderOf, tryClaim, type Claim } from "../../store/claim.ts";
import type { RunFolder } from "../../store/layout.ts";
import { ifExists } from "../../system/files.ts";
import { Lease } from "./lease.ts";
import { RemoteChild } from "./remote-child.ts";
import type { PlaceRequest, Runner } from "./runner.ts";

const POLL_MS = 25;
const LEASE_ID = /^[0-9a-f]{12}$/;
const JOIN_PIPES = 'exec 3<&0; cat <&3 >"$0.out" & exec cat "$0.in"';

/** Serves Vibe's MCP tools to the run's agent, until the input ends. */
export type ServeTools = (input: Readable, output: Writable) => Promise<void>;

export interface Holder {
  guest: Pick<PlaceRequest, "tell">;
}

/**
 * A run's folder or pod, as one host has it. All in the host that work there share one lease, and so one connection and one
 * sandbox. Other hosts may have leases too, each under a claim, so that the last to leave knows that it is.
 */
export class Place {
  readonly holders = new Set<Holder>();
  readonly #folder: RunFolder;
  readonly #serveTools: ServeTools;
  #stay: { lease: Lease; claim: Claim } | undefined;
  #toolServers = 0;

  constructor(folder: RunFolder, serveTools: ServeTools) {
    this.#folder = folder;
    this.#serveTools = serveTools;
  }

  /** This host's, unless it has none or has lost it. */
  get lease(): Lease | undefined {
    const lease = this.#stay?.lease;
    return lease?.ended.aborted ? undefined : lease;
  }

  get hasOtherHosts(): boolean {
    return this.#leases().some((id) => id !== this.#stay?.lease.id && holderOf(this.#claimsOf(id)));
  }

  /** Whoever enters, leaves or exchanges files has the place to itself meanwhile, whichever host it is in. */
  async exclusively<Result>(work: () => Promise<Result>, signal?: AbortSignal): Promise<Result> {
    for (;;) {
      const claim = tryClaim(this.#folder.place);
      if (claim) return work().finally(() => claim.release());
      await sleep(POLL_MS, undefined, { signal });
    }
  }

  /** Undefined if `reenter` finds no place. */
  async connect(runner: Runner, way: "enter" | "reenter", request: PlaceRequest): Promise<Lease | undefined> {
    if (this.lease) return this.lease;
    await this.disconnect();
    // The link can outlast the holder that opens it.
    const tell: PlaceRequest["tell"] = (...events) => [...this.holders][0]?.guest.tell(...events);
    const link = await runner[way]({ ...request, tell });
    if (!link) return undefined;
    const earlier = this.#leases().filter((id) => !holderOf(this.#claimsOf(id)));
    const id = randomBytes(6).toString("hex");
    const claim = tryClaim(this.#claimsOf(id)) as Claim;
    const folder = `${request.project}/${request.run}-${request.uuid.slice(0, 8)}`;
    const onCall = (lease: Lease, call: string): void => void this.#answer(lease, call).catch(() => {});
    const lease = await Lease.take(link, { id, folder, earlier, onCall }, request.signal).catch((error: unknown) => {
      claim.release();
      this.#forget(id);
      throw error;
    });
    for (const dead of earlier) this.#forget(dead);
    this.#stay = { lease, claim };
    return lease;
  }

  async disconnect(): Promise<void> {
    const stay = this.#stay;
    if (!stay) return;
    const wasLost = !this.lease;
    this.#stay = undefined;
    await stay.lease.close();
    stay.claim.release();
    // What a lost lease started may still be running, and the next lease ends it by this name.
    if (!wasLost) this.#forget(stay.lease.id);
  }

  async #answer(lease: Lease, call: string): Promise<void> {
    if (this.#toolServers >= LIMITS.toolServers) return;
    const plan = { command: "sh", args: ["-c", JOIN_PIPES, `${lease.calls}-${call}`], env: {}, cwd: lease.folder };
    const child = new RemoteChild(lease, plan, false);
    this.#toolServers += 1;
    await this.#serveTools(child.pipes.stdout, child.pipes.stdin).finally(() => {
      this.#toolServers -= 1;
      return child.stop();
    });
  }

  #leases(): string[] {
    return (ifExists(() => readdirSync(this.#folder.leases)) ?? []).filter((name) => LEASE_ID.test(name));
  }

  #claimsOf(id: string): string {
    return join(this.#folder.leases, id);
  }

  #forget(id: string): void {
    rmSync(this.#claimsOf(id), { recursive: true, force: true });
  }
}
