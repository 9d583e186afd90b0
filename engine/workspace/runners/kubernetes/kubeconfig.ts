import { existsSync, readFileSync } from "node:fs";
import { delimiter, dirname, join, resolve } from "node:path";
// The package's index would load a client for every API that Kubernetes has.
import { KubeConfig } from "@kubernetes/client-node/dist/config.js";
import { load } from "js-yaml";
import { z } from "zod";
import { messageOf } from "../../../contract/errors.ts";
import type { KubernetesConfig } from "../../../contract/runners.ts";
import { firstLine, listNames } from "../../../contract/wording.ts";
import { homeOf, type Environment } from "../../../system/environment.ts";
import { runnerFailure } from "../runner.ts";
import { CredentialPlugin } from "./credential-plugin.ts";

export type Choice = Pick<KubernetesConfig, "context" | "namespace">;

/** One context of the user's kubeconfig. */
export interface Context {
  name: string;
  namespace: string;
  server: string;
  /** Has only this context's cluster and user. */
  config: KubeConfig;
  plugin: CredentialPlugin | undefined;
  /** Holds a token, which something else may renew. */
  tokenFile: string | undefined;
  /** The files that were read, as a KUBECONFIG that holds in any folder. */
  paths: string;
}

/** The library doesn't know this field. */
const TokenFiles = z.object({
  users: z.array(
    z
      .object({ name: z.string(), user: z.object({ tokenFile: z.string().min(1) }) })
      .nullable()
      .catch(null),
  ),
});

/** Reads the files as kubectl does: those that are missing are skipped, and the first to define a name wins. */
export function readContext(choice: Choice, env: Environment): Context {
  const paths = env.KUBECONFIG ? env.KUBECONFIG.split(delimiter) : [join(homeOf(env), ".kube", "config")];
  const files = paths.filter((path) => existsSync(path)).map((path) => readFile(resolve(path)));
  if (files.length === 0)
    throw runnerFailure(`There is no kubeconfig at ${listNames(paths)}. Put yours there, or name it in KUBECONFIG.`);

  const contexts = files.flatMap(({ config }) => config.contexts);
  const name = choice.context ?? files.find(({ config }) => config.currentContext)?.config.currentContext;
  const context = contexts.find((each) => each.name === name);
  if (!context) {
    const problem = name ? `Your kubeconfig has no context "${name}".` : "Your kubeconfig has no current context.";
    const names = listNames(contexts.map((each) => each.name));
    throw runnerFailure(
      `${problem} ${names ? `Set the runner's "context" to one that it has: ${names}.` : "Add one."}`,
    );
  }
  const cluster = files.flatMap(({ config }) => config.clusters).find((each) => each.name === context.cluster);
  if (!cluster)
    throw runnerFailure(`Your kubeconfig lacks "${context.cluster}", the cluster of the context "${name}". Add it.`);

  const userFile = files.find(({ config }) => config.getUser(context.user));
  const { exec, ...user } = userFile?.config.getUser(context.user) ?? { name: context.user };
  const folder = dirname(userFile?.path ?? "");
  const tokenFile = userFile?.users.find((each) => each?.name === context.user)?.user.tokenFile;
  const config = new KubeConfig();
  config.loadFromClusterAndUser(cluster, user);
  return {
    name: context.name,
    namespace: choice.namespace ?? (context.namespace || "default"),
    server: cluster.server,
    config,
    plugin: exec ? CredentialPlugin.of(exec, folder, cluster, env) : undefined,
    tokenFile: tokenFile && resolve(folder, tokenFile),
    paths: files.map(({ path }) => path).join(delimiter),
  };
}

function readFile(path: string): { path: string; config: KubeConfig } & z.infer<typeof TokenFiles> {
  try {
    const bytes = readFileSync(path);
    // Windows PowerShell saves what a command prints as UTF-16.
    const content = load(new TextDecoder(bytes[0] === 0xff ? "utf-16le" : "utf-8").decode(bytes)) ?? {};
    const config = new KubeConfig();
    // kubectl writes entries that are half made, and minds one only when it is used.
    config.loadFromString(JSON.stringify(content), { onInvalidEntry: "filter" });
    config.makePathsAbsolute(dirname(path));
    return { path, config, users: TokenFiles.safeParse(content).data?.users ?? [] };
  } catch (error) {
    // After the first line, the parser quotes the file, tokens and all.
    throw runnerFailure(`The kubeconfig ${path} can't be read: ${firstLine(messageOf(error), 200)}. Correct it.`);
  }
}
