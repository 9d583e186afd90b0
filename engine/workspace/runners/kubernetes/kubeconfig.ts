import { existsSync } from "node:fs";
import { delimiter, dirname, join, resolve } from "node:path";
// The package's index would load a client for every API that Kubernetes has.
import { KubeConfig } from "@kubernetes/client-node/dist/config.js";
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
}

/** Reads the files as kubectl does: those that are missing are skipped, and the first to define a name wins. */
export function readContext(choice: Choice, env: Environment): Context {
  const paths = env.KUBECONFIG ? env.KUBECONFIG.split(delimiter) : [join(homeOf(env), ".kube", "config")];
  const files = paths.filter((path) => existsSync(path)).map((path) => ({ path, config: readFile(resolve(path)) }));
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
  const config = new KubeConfig();
  config.loadFromClusterAndUser(cluster, user);
  return {
    name: context.name,
    namespace: choice.namespace ?? (context.namespace || "default"),
    server: cluster.server,
    config,
    plugin: exec ? CredentialPlugin.of(exec, dirname(userFile?.path ?? ""), cluster, env) : undefined,
  };
}

function readFile(path: string): KubeConfig {
  const config = new KubeConfig();
  try {
    config.loadFromFile(path);
  } catch (error) {
    // kubectl takes a file with nothing in it. After the first line, the parser quotes the file, tokens and all.
    if (error instanceof TypeError) return config;
    throw runnerFailure(`The kubeconfig ${path} can't be read: ${firstLine(messageOf(error), 200)}. Correct it.`);
  }
  return config;
}
