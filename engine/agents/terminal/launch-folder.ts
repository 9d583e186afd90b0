import { randomUUID } from "node:crypto";
import { existsSync, mkdirSync, readdirSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { z } from "zod";
import { ifExists, readRecord, statsOf, writeWhole } from "../../system/files.ts";
import { livenessOf, ownIdentity, ProcessIdentity } from "../../system/identity.ts";

/** How long a terminal may take to start the launcher. */
const START_MS = 60_000;

const Plan = z.object({
  command: z.string(),
  args: z.array(z.string()),
  env: z.record(z.string(), z.string()),
  cwd: z.string(),
});

/** All that the launcher knows: what to run, and what to run when that has ended. */
const Orders = z.object({ plan: Plan, afterwards: Plan.optional() });
export type Orders = z.infer<typeof Orders>;

/**
 * The meeting point of a host and one launcher. The launch lasts as long as the folder does, so removing it calls the
 * launch off, whether or not the launcher has started.
 */
export class LaunchFolder {
  readonly path: string;
  readonly #orders: string;
  readonly #launcher: string;

  constructor(path: string) {
    this.path = path;
    this.#orders = join(path, "orders.json");
    this.#launcher = join(path, "launcher.json");
  }

  /** @param ticket A UUID. */
  static of(dataDir: string, ticket: string): LaunchFolder {
    return new LaunchFolder(join(dataDir, "launches", ticket));
  }

  /** Also clears what earlier launches left, since orders that nobody took can hold a key. */
  static create(dataDir: string): { ticket: string; folder: LaunchFolder } {
    for (const name of ifExists(() => readdirSync(join(dataDir, "launches"))) ?? []) {
      const earlier = LaunchFolder.of(dataDir, name);
      if (earlier.isAbandoned) earlier.remove();
    }
    const ticket = randomUUID();
    const folder = LaunchFolder.of(dataDir, ticket);
    mkdirSync(folder.path, { recursive: true, mode: 0o700 });
    return { ticket, folder };
  }

  get exists(): boolean {
    return existsSync(this.path);
  }

  get isStarted(): boolean {
    return existsSync(this.#launcher);
  }

  /** True if its launcher has died, or never came. */
  get isAbandoned(): boolean {
    const launcher = readRecord(this.#launcher, ProcessIdentity);
    if (launcher) return livenessOf(launcher) === "dead";
    return Date.now() - (statsOf(this.path)?.mtimeMs ?? 0) > START_MS;
  }

  giveOrders(orders: Orders): void {
    writeFileSync(this.#orders, JSON.stringify(orders), { mode: 0o600 });
  }

  /** For the launcher. The orders are deleted, as they can hold a key. Undefined if the launch was called off. */
  takeOrders(): Orders | undefined {
    const orders = readRecord(this.#orders, Orders);
    if (!orders) return undefined;
    return ifExists(() => {
      rmSync(this.#orders);
      writeWhole(this.#launcher, JSON.stringify(ownIdentity()), { fsync: false });
      return orders;
    });
  }

  remove(): void {
    rmSync(this.path, { recursive: true, force: true, maxRetries: 3 });
  }
}
