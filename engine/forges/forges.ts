import type { ForgeSite } from "../contract/forge.ts";
import type { Environment } from "../system/environment.ts";
import { GITHUB } from "./address.ts";
import type { Forge, Line } from "./forge.ts";

/** The user's config, as far as it is about forges. */
export interface ForgeConfig {
  /** Throws if the config is broken. */
  sites: () => ForgeSite[];
  /** The variables that `token_env` names, even then. */
  tokenNames: () => string[];
}

/** The forges that the user has named, and their tokens, which nothing else in a host holds. */
export class Forges {
  readonly #env: Environment;
  readonly #dataDir: string;
  readonly #config: ForgeConfig;

  constructor(env: Environment, dataDir: string, config: ForgeConfig) {
    this.#env = env;
    this.#dataDir = dataDir;
    this.#config = config;
  }

  get sites(): ForgeSite[] {
    return [...this.#config.sites(), GITHUB];
  }

  /** For git while it runs no hook, since the user's credential helper may read one. */
  get tokens(): Environment {
    return this.#part(true);
  }

  /** What every other program gets. */
  get envWithoutTokens(): Environment {
    return this.#part(false);
  }

  async connect(site: ForgeSite, line: Omit<Line, "env" | "dataDir"> = {}): Promise<Forge> {
    const { connect } = await import("./connect.ts");
    return connect(site, { ...line, env: this.#env, dataDir: this.#dataDir });
  }

  #part(areTokens: boolean): Environment {
    const names = this.#config.tokenNames();
    return Object.fromEntries(Object.entries(this.#env).filter(([name]) => names.includes(name) === areTokens));
  }
}
