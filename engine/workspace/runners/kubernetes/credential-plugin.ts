// The client library would run a plugin in this process's environment, with no time limit, once for each connection.
import { readFileSync } from "node:fs";
import { basename, resolve } from "node:path";
import type { Cluster } from "@kubernetes/client-node/dist/config_types.js";
import { z } from "zod";
import { firstLine } from "../../../contract/wording.ts";
import type { Environment } from "../../../system/environment.ts";
import { readOutput } from "../../../system/read-output.ts";
import { runnerFailure } from "../runner.ts";

const PLUGIN_MS = 60_000;
const RENEW_EARLY_MS = 10_000;

const Exec = z.object({
  apiVersion: z.string(),
  command: z.string().min(1),
  args: z.array(z.string()).nullish(),
  env: z.array(z.object({ name: z.string(), value: z.string() })).nullish(),
  installHint: z.string().nullish(),
  provideClusterInfo: z.boolean().nullish(),
});
type Exec = z.infer<typeof Exec>;

const Credential = z.object({
  token: z.string().optional(),
  clientCertificateData: z.string().optional(),
  clientKeyData: z.string().optional(),
  expirationTimestamp: z.string().nullish(),
});
type Credential = z.infer<typeof Credential>;

/** A plugin can take seconds, so all runs share what it last gave. */
const known = new Map<string, CredentialPlugin>();

/** The program that a kubeconfig's `exec` names, such as `aws eks get-token`. */
export class CredentialPlugin {
  readonly #exec: Exec;
  readonly #env: Environment;
  #credential: Promise<Credential> | undefined;
  #expiresAt = Infinity;

  private constructor(exec: Exec, env: Environment) {
    this.#exec = exec;
    this.#env = env;
  }

  /** @param folder The kubeconfig's, where a relative path begins. */
  static of(entry: unknown, folder: string, cluster: Cluster, userEnv: Environment): CredentialPlugin {
    const { data: exec } = Exec.safeParse(entry);
    if (!exec) throw runnerFailure(`The "exec" of your kubeconfig's user needs a "command" and an "apiVersion".`);
    if (basename(exec.command) !== exec.command) exec.command = resolve(folder, exec.command);
    const spec = { interactive: false, cluster: exec.provideClusterInfo ? describe(cluster) : undefined };
    const env = {
      ...userEnv,
      ...Object.fromEntries((exec.env ?? []).map(({ name, value }) => [name, value])),
      KUBERNETES_EXEC_INFO: JSON.stringify({ apiVersion: exec.apiVersion, kind: "ExecCredential", spec }),
    };
    const key = JSON.stringify([exec, cluster.server, env]);
    const plugin = known.get(key) ?? new CredentialPlugin(exec, env);
    known.set(key, plugin);
    return plugin;
  }

  credential(): Promise<Credential> {
    if (Date.now() > this.#expiresAt - RENEW_EARLY_MS) this.forget();
    return (this.#credential ??= this.#run().catch((error: unknown) => {
      this.forget();
      throw error;
    }));
  }

  forget(): void {
    this.#credential = undefined;
    this.#expiresAt = Infinity;
  }

  async #run(): Promise<Credential> {
    const { command, args, installHint } = this.#exec;
    const plan = { command, args: args ?? [], env: this.#env, cwd: process.cwd() };
    const { exit, stdout, stderr } = await readOutput(plan, { chore: "cluster-login", timeoutMs: PLUGIN_MS });
    const subject = `${command}, which signs you in to the cluster,`;
    if (exit.description.includes("ENOENT"))
      throw runnerFailure(`${subject} was not found. ${installHint?.trim() || "Install it."}`);
    const credential = exit.code === 0 ? parse(stdout) : undefined;
    if (!credential) {
      const cause = exit.code === null ? exit.description : exit.code === 0 ? "printed no credential" : "failed";
      const words = firstLine(stderr.trim().split("\n").at(-1) ?? "", 300);
      throw runnerFailure(`${subject} ${cause}${words && ` (${words})`}. Sign in until kubectl works without asking.`);
    }
    this.#expiresAt = Date.parse(credential.expirationTimestamp ?? "") || Infinity;
    return credential;
  }
}

function describe({ server, caData, caFile, skipTLSVerify, tlsServerName, proxyUrl }: Cluster): object {
  return {
    server,
    "certificate-authority-data": caFile ? readFileSync(caFile, "base64") : caData,
    "insecure-skip-tls-verify": skipTLSVerify,
    "tls-server-name": tlsServerName,
    "proxy-url": proxyUrl,
  };
}

function parse(output: string): Credential | undefined {
  try {
    return z.object({ status: Credential }).parse(JSON.parse(output)).status;
  } catch {
    return undefined;
  }
}
