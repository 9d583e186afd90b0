import type { FSWatcher } from "node:fs";
import type { Devices } from "../system/devices.ts";
import { watchPath } from "../system/wakeup.ts";

const LOOK_MS = 1000;

/** What each device has open in this server. All of it is ended when the device is revoked, by whichever process. */
export class Visitors {
  readonly #devices: Devices;
  readonly #onRevoked: () => void;
  readonly #open = new Map<string, Set<() => void>>();
  #watcher: FSWatcher | undefined;
  #timer: NodeJS.Timeout | undefined;

  constructor(devices: Devices, onRevoked: () => void) {
    this.#devices = devices;
    this.#onRevoked = onRevoked;
  }

  /**
   * @param end Is called soon after the device is revoked, even if that has already happened.
   * @returns The function to call once there is nothing left to end.
   */
  hold(device: string, end: () => void): () => void {
    const endings = this.#open.get(device) ?? new Set();
    this.#open.set(device, endings.add(end));
    this.#timer ??= setInterval(() => this.dropRevoked(), LOOK_MS).unref();
    this.#watcher ??= watchPath(this.#devices.folder, () => this.dropRevoked());
    return () => void endings.delete(end);
  }

  dropRevoked(): void {
    for (const [device, endings] of this.#open) {
      if (this.#isPaired(device)) continue;
      this.#open.delete(device);
      for (const end of endings) end();
      this.#onRevoked();
    }
  }

  close(): void {
    clearInterval(this.#timer);
    this.#watcher?.close();
  }

  /** A device whose file can't be read gets no new request through, and so keeps no old one. */
  #isPaired(device: string): boolean {
    try {
      return this.#devices.has(device);
    } catch {
      return false;
    }
  }
}
