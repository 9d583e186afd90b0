// Which logins are at their usage limit, for every run of the user's to go by.
import { createHash } from "node:crypto";
import { mkdirSync, readFileSync, rmSync } from "node:fs";
import { dirname, join } from "node:path";
import { ifExists, writeWhole } from "../system/files.ts";

export class LoginLimit {
  readonly #file: string;

  /** @param profile Without one, the agent's own login. */
  constructor(dataDir: string, { agent, profile }: { agent: string; profile?: string }) {
    const name = createHash("sha256")
      .update(`${agent}\0${profile ?? ""}`)
      .digest("hex")
      .slice(0, 16);
    this.#file = join(dataDir, "usage-limits", name);
  }

  /** Undefined unless it holds now. */
  get until(): number | undefined {
    const time = Date.parse(ifExists(() => readFileSync(this.#file, "utf8"))?.trim() ?? "");
    return time > Date.now() ? time : undefined;
  }

  note(until: number): void {
    mkdirSync(dirname(this.#file), { recursive: true });
    writeWhole(this.#file, `${new Date(until).toISOString()}\n`, { fsync: false });
  }

  lift(): void {
    rmSync(this.#file, { force: true });
  }
}
