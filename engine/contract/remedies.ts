// A message says what happened. What to do about it travels beside it, for each interface to offer in its own way.
import type { Remedy, RemedyAction } from "./problems.ts";

export type { Remedy, RemedyAction };

const REMEDIES: Record<RemedyAction, { label: string; words: (target: string) => string[] }> = {
  list: { label: "See the runs", words: () => ["list"] },
  show: { label: "See what it waits for", words: (run) => ["show", run] },
  trace: { label: "See its calls", words: (run) => ["trace", run] },
  answer: { label: "Answer it", words: (run) => ["answer", run, "TEXT"] },
  carry_on: { label: "Carry it on", words: (run) => ["run", "--from", run, "TEXT"] },
  cancel: { label: "Cancel the run", words: (run) => ["cancel", run] },
  force_cancel: { label: "End its process", words: (run) => ["cancel", run, "--force"] },
  budget: { label: "Raise the budget", words: (run) => ["budget", run] },
  undo: { label: "Undo", words: (run) => ["undo", run] },
  name_remote: { label: "Name the remote", words: (run) => ["pr", run, "--remote", "NAME"] },
  name_branch: { label: "Name another branch", words: (run) => ["pr", run, "--branch", "NAME"] },
  name_base: { label: "Name a base", words: () => ["run", "--base", "BRANCH"] },
  follow: { label: "Follow it", words: (run) => ["pr", run, "--follow"] },
  comments: { label: "See its comments", words: (run) => ["comments", run] },
  agents: { label: "See the agents", words: () => ["agents"] },
  sessions: { label: "See the sessions", words: () => ["sessions"] },
  install_agent: { label: "Install it", words: (agent) => ["agents", "install", agent] },
  sign_in: { label: "Sign in", words: (agent) => ["launch", agent, "--sign-in"] },
  launch_here: { label: "Use this terminal", words: (run) => ["launch", ...(run ? ["--run", run] : []), "--here"] },
  store_key: { label: "Store the key", words: (profile) => ["profiles", "set", profile, "--store-key"] },
  add_profile: { label: "Add a profile", words: () => ["profiles", "add"] },
  use_own_login: { label: "Use the agents' own logins", words: () => ["profiles", "use", "direct"] },
  init: { label: "Have one proposed", words: () => ["init"] },
  runners: { label: "Test the runners", words: (runner) => ["runners", ...(runner ? [runner] : [])] },
  allow_domain: { label: "Allow it", words: (domain) => ["sandbox", "allow", domain] },
  allow_write: { label: "Allow it", words: (folder) => ["sandbox", "allow", "--write", folder] },
  pair: { label: "Get a new code", words: () => ["pair"] },
  devices: { label: "See the devices", words: () => ["devices"] },
  serve_publicly: { label: "Start one", words: () => ["serve", "--public-url", "URL"] },
};

/** Undefined for a remedy that a later Vibe added. */
export function remedyLabel({ action }: Remedy): string | undefined {
  return Object.hasOwn(REMEDIES, action) ? REMEDIES[action].label : undefined;
}

/**
 * The message, and its remedy as a command to type, for an interface that has no buttons.
 *
 * @param commandOf Makes the command from the arguments of `vibe`.
 */
export function withCommand(
  { message, remedy }: { message: string; remedy?: Remedy | null },
  commandOf = (words: string[]): string => `vibe ${words.join(" ")}`,
): string {
  const label = remedy && remedyLabel(remedy);
  if (!label) return message;
  const command = commandOf(REMEDIES[remedy.action].words(remedy.target ?? ""));
  return `${message}${message.includes("\n") ? "\n" : " "}${label} with "${command}".`;
}
