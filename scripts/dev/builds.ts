import { join } from "node:path";
import { createBuilder, type Rolldown } from "vite";

/** The environments of `vite.config.ts` that the app is made of. `client` is the window's page. */
const PARTS = ["client", "hosts", "programs", "preload"] as const;
type Part = (typeof PARTS)[number];

/** Builds each part into `dist/` whenever a file that it imports changes. Vite prints the errors. */
export class Builds {
  readonly #watchers: Rolldown.RolldownWatcher[] = [];
  /** Being built, or broken. */
  readonly #unready = new Set<Part>(PARTS);
  #built = new Set<Part>();

  static async watch(onBuilt: () => void): Promise<Builds> {
    const builds = new Builds();
    const builder = await createBuilder({
      configFile: join(import.meta.dirname, "../../vite.config.ts"),
      logLevel: "warn",
      environments: Object.fromEntries(PARTS.map((part) => [part, { build: { watch: {}, minify: false } }])),
    });
    for (const part of PARTS) {
      const environment = builder.environments[part];
      const watcher = environment && (await builder.build(environment));
      if (!watcher || !("on" in watcher)) throw new Error(`vite.config.ts gave nothing to watch for ${part}.`);
      builds.#follow(part, watcher, onBuilt);
    }
    return builds;
  }

  /** The parts that were built since the last call. None while a part is unready, since they must fit together. */
  take(): Set<Part> {
    if (this.#unready.size > 0) return new Set();
    const built = this.#built;
    this.#built = new Set();
    return built;
  }

  async close(): Promise<void> {
    await Promise.all(this.#watchers.map((watcher) => watcher.close()));
  }

  #follow(part: Part, watcher: Rolldown.RolldownWatcher, onBuilt: () => void): void {
    this.#watchers.push(watcher);
    watcher.on("event", ({ code }) => {
      if (code === "START") this.#unready.add(part);
      if (code !== "BUNDLE_END") return;
      this.#unready.delete(part);
      this.#built.add(part);
      onBuilt();
    });
  }
}
