// What a sandbox may reach.
import { readFileSync } from "node:fs";
import { isIP } from "node:net";
import { join } from "node:path";
import { addressesIn, isAllowedBy } from "../../../contract/sandbox.ts";
import { readUserConfig, userConfigFile } from "../../../store/config.ts";
import { homeOf, type Environment } from "../../../system/environment.ts";
import { ifExists, stampOf } from "../../../system/files.ts";

const REGISTRIES = [
  ["registry.npmjs.org", "registry.yarnpkg.com", "repo.yarnpkg.com", "jsr.io", "npm.jsr.io", "nodejs.org"],
  ["pypi.org", "files.pythonhosted.org", "conda.anaconda.org", "repo.anaconda.com"],
  ["crates.io", "index.crates.io", "static.crates.io", "proxy.golang.org", "sum.golang.org"],
  ["rubygems.org", "index.rubygems.org", "repo.packagist.org", "api.nuget.org", "pub.dev", "repo.hex.pm"],
  ["repo.maven.apache.org", "repo1.maven.org", "plugins.gradle.org", "plugins-artifacts.gradle.org"],
].flat();

const REGISTRY_VARIABLE =
  /^(npm_config_registry|YARN_(NPM_)?REGISTRY(_SERVER)?|(PIP|UV)_(EXTRA_)?INDEX_URL|UV_DEFAULT_INDEX|GOPROXY)$/i;
const LOOPBACK = /^(localhost|127(\.\d+){3}|\[::1\]):\d+$/;

/** The lines of the user's `.npmrc` that name a registry, and hold no password. */
export function npmRegistriesOf(env: Environment): string {
  const text = ifExists(() => readFileSync(join(homeOf(env), ".npmrc"), "utf8")) ?? "";
  return (text.match(/^(@[\w.-]+:)?registry *= *https?:\/\/[^@\s]+(?=\s*$)/gm) ?? []).join("\n");
}

/** The public ones, and those that the user has their tools use. */
export function registriesFor(env: Environment): string[] {
  const variables = Object.entries(env).flatMap(([name, value]) => (REGISTRY_VARIABLE.test(name) ? value : []));
  return [...REGISTRIES, ...[...variables, npmRegistriesOf(env)].flatMap(addressesIn)];
}

/** It follows the user's config, so an address that any process allows counts from the next connection on. */
export class Addresses {
  readonly #dataDir: string;
  readonly #given: Set<string>;
  #configured = { stamp: "", domains: [] as string[] };

  constructor(dataDir: string, given: string[]) {
    this.#dataDir = dataDir;
    this.#given = new Set(given);
  }

  add(addresses: string[]): void {
    for (const address of addresses) this.#given.add(address);
  }

  /** Undefined if the connection may be made. Otherwise, the entry that would allow it. */
  refuse(name: string, port: number): string | undefined {
    const bare = name.toLowerCase().replace(/^\[|\]$|\.$/g, "");
    const host = isIP(bare) === 6 ? `[${bare}]` : bare;
    if (isAllowedBy(this.#all(), `${host}:${port}`)) return undefined;
    const isSite = (port === 443 || port === 80) && !isIP(bare) && host !== "localhost";
    return isSite ? host : `${host}:${port}`;
  }

  onLoopback(): string[] {
    return this.#all().filter((address) => LOOPBACK.test(address));
  }

  #all(): string[] {
    const stamp = stampOf(userConfigFile(this.#dataDir));
    try {
      if (stamp !== this.#configured.stamp)
        this.#configured = { stamp, domains: readUserConfig(this.#dataDir).sandbox?.domains ?? [] };
    } catch {
      // A file that is being edited leaves things as they were.
    }
    return [...this.#given, ...this.#configured.domains];
  }
}
