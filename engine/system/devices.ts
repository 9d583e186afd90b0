// A file for each paired device, so that any process can list or revoke one, and no lock is needed.
import { createHash, randomBytes } from "node:crypto";
import { mkdirSync, readdirSync, rmSync, utimesSync } from "node:fs";
import { join } from "node:path";
import { z } from "zod";
import { DeviceId, type Device } from "../contract/devices.ts";
import { VibeError } from "../contract/errors.ts";
import { ifExists, readRecord, statsOf, writeWhole } from "./files.ts";
import { livenessOf, ownIdentity, ProcessIdentity } from "./identity.ts";

const SEEN_EVERY_MS = 60_000;

/** A device's token, and the value of its cookie, which opens only the streams. */
export type DeviceKeys = Record<"token" | "cookie", string>;

const Stored = z.object({
  name: z.string(),
  paired_at: z.string(),
  sha256: z.object({ token: z.string(), cookie: z.string() }),
  /** The process that it lasts as long as, unless it is remembered. */
  server: ProcessIdentity.nullable(),
});
type Stored = z.infer<typeof Stored>;

export class Devices {
  readonly folder: string;

  constructor(dataDir: string) {
    this.folder = join(dataDir, "devices");
  }

  /** The keys are given this once. They are random, so a plain hash of them can't be searched. */
  add(name: string, remembered: boolean): { device: Device; keys: DeviceKeys } {
    const id = randomBytes(4).toString("hex");
    const newKey = (): string => `${id}.${randomBytes(32).toString("hex")}`;
    const keys = { token: newKey(), cookie: newKey() };
    const paired_at = new Date().toISOString();
    const sha256 = { token: hashOf(keys.token), cookie: hashOf(keys.cookie) };
    const stored: Stored = { name, paired_at, sha256, server: remembered ? null : ownIdentity() };
    mkdirSync(this.folder, { recursive: true, mode: 0o700 });
    writeWhole(this.#fileOf(id), `${JSON.stringify(stored, null, 2)}\n`, { mode: 0o600 });
    return { device: { id, name, remembered, paired_at, last_seen_at: paired_at }, keys };
  }

  /** Oldest first. */
  list(): Device[] {
    const names = ifExists(() => readdirSync(this.folder)) ?? [];
    return names
      .filter((name) => name.endsWith(".json"))
      .flatMap((name) => this.#read(name.slice(0, -".json".length))?.device ?? [])
      .toSorted((first, second) => first.paired_at.localeCompare(second.paired_at));
  }

  has(id: string): boolean {
    return this.#read(id) !== undefined;
  }

  /** The id of the device whose key this is, which is then noted as seen. */
  recognise(kind: keyof DeviceKeys, offered = ""): string | undefined {
    const [id = ""] = offered.split(".");
    const found = this.#read(id);
    if (found?.stored.sha256[kind] !== hashOf(offered)) return undefined;
    if (Date.now() - Date.parse(found.device.last_seen_at) >= SEEN_EVERY_MS) this.#noteSeen(id);
    return id;
  }

  revoke(id: string): Device {
    const found = this.#read(id);
    if (!found)
      throw new VibeError("not_found", `No device with the id ${id} is paired.`, { remedy: { action: "devices" } });
    rmSync(this.#fileOf(id), { force: true });
    return found.device;
  }

  /** The file's own time is used, since writing it again could bring back a device that was just revoked. */
  #noteSeen(id: string): void {
    try {
      utimesSync(this.#fileOf(id), new Date(), new Date());
    } catch {
      // A read-only disk is no reason to turn the device away.
    }
  }

  /** The file of a device that lapsed with its server is removed on the way. */
  #read(id: string): { device: Device; stored: Stored } | undefined {
    if (!DeviceId.safeParse(id).success) return undefined;
    const file = this.#fileOf(id);
    const stored = readRecord(file, Stored);
    const last_seen_at = statsOf(file)?.mtime.toISOString();
    if (!stored || !last_seen_at) return undefined;
    const { name, paired_at, server } = stored;
    if (!server || livenessOf(server) !== "dead")
      return { device: { id, name, remembered: !server, paired_at, last_seen_at }, stored };
    rmSync(file, { force: true });
    return undefined;
  }

  #fileOf(id: string): string {
    return join(this.folder, `${id}.json`);
  }
}

function hashOf(key: string): string {
  return createHash("sha256").update(key).digest("hex");
}
