import { existsSync, mkdirSync, mkdtempSync, readdirSync, renameSync, writeFileSync } from "node:fs";
import { rm } from "node:fs/promises";
import { dirname, join } from "node:path";
import { VibeError } from "../contract/errors.ts";
import { count } from "../contract/wording.ts";
import { isKnownDead, ownIdentity } from "../system/identity.ts";
import { system } from "../system/os/index.ts";
import { ProcessTree } from "../system/process-tree.ts";
import { readOutput } from "../system/read-output.ts";
import { onceFree } from "../system/when-free.ts";
import { packageFolder, packagesOf, programIn, type Installation, type Package } from "./installation.ts";
import type { AgentEntry } from "./registry.ts";

const TIMEOUT_MS = 60 * 60_000;
/** Names the process that it is for: its pid, and its start without the colons that macOS has there. */
const DRAFT = /^draft-(\d+)-t(.*)-\w+$/;
/** How long a virus scanner may keep hundreds of megabytes of new programs open. */
const SCAN_MS = 60_000;
const ERROR_LINES = 8;

/**
 * Installs an agent's pinned package with the user's npm, and so with their registry and proxy. It goes to a folder of
 * this process's own, which is renamed when it is whole. If two processes do this at once, the first rename counts.
 *
 * @param report Never called before this function has returned its promise.
 */
export async function installPackage(
  entry: AgentEntry,
  { env, dataDir }: Installation,
  report: (message: string) => void,
  signal: AbortSignal,
): Promise<void> {
  const { package: wanted, name, id } = entry;
  if (!wanted) {
    const advice = `Install it as its maker describes, so that "${entry.acp.command}" is on your PATH.`;
    throw new VibeError("wrong_state", `${name} has no npm package for Vibe to install. ${advice}`);
  }
  const npm = system.programs.find("npm", env);
  if (!npm) {
    throw new VibeError("not_found", `Installing ${name} needs npm. Install Node.js, which has it, then try again.`);
  }
  const folder = packageFolder(dataDir, id, wanted);
  const parent = dirname(folder);
  const chore = `install-${id}`;
  mkdirSync(parent, { recursive: true });
  await ProcessTree.orphansOf(chore).stop(0);
  await removeAll(readdirSync(parent).flatMap((child) => (isAbandoned(child) ? join(parent, child) : [])));

  const draft = mkdtempSync(join(parent, `draft-${process.pid}-t${ownIdentity().started.replaceAll(":", "_")}-`));
  try {
    writeFileSync(join(draft, "package.json"), "{}\n");
    const plan = { command: npm, args: npmArguments(wanted, draft), env, cwd: draft };
    const { exit, stderr } = await readOutput(plan, {
      chore,
      timeoutMs: TIMEOUT_MS,
      signal,
      onStderr: narrate(report),
    });
    if (exit.code !== 0) {
      const advice = "Check your network and npm's settings, then try again.";
      const problem = `npm ${exit.description}. ${advice}\n${errorsIn(stderr)}`.trim();
      throw new VibeError("agent_failed", `${name} was not installed: ${problem}`);
    }
    if (!programIn(draft, wanted, entry.acp.command)) {
      const advice = `Correct its package or its command in agents.json in ${dataDir}.`;
      throw new VibeError("bad_config", `${wanted.name} has no program "${entry.acp.command}". ${advice}`);
    }
    await moveInto(folder, draft, () => programIn(folder, wanted, entry.acp.command) !== undefined);
  } finally {
    await removeAll([draft]);
  }
}

function npmArguments(wanted: Package, prefix: string): string[] {
  const { scripts = false } = wanted;
  const flags = ["--global=false", "--include=optional", `--ignore-scripts=${!scripts}`, "--no-audit", "--no-fund"];
  return [
    "install",
    "--prefix",
    prefix,
    ...flags,
    "--color=false",
    "--loglevel=info",
    ...packagesOf(wanted).map(({ name, version }) => `${name}@${version}`),
  ];
}

/** Makes reports from npm's log. They name no address, since a registry's can hold a password. */
function narrate(report: (message: string) => void): (text: string) => void {
  const archives = new Set<string>();
  return (text) => {
    for (const line of text.split("\n")) {
      const archive = /^npm http .*\/([^/ ]+\.tgz)/.exec(line)?.[1];
      if (archive) report(`Downloading: ${count(archives.add(archive).size, "package")} so far`);
      else if (line.startsWith("npm info run")) report("Running its install script");
      else if (line.startsWith("npm http") && archives.size === 0) report("Looking up packages");
    }
  };
}

function errorsIn(log: string): string {
  const errors = log.split("\n").filter((line) => !/^npm (info|http|warn|notice|verbose)\b/i.test(line));
  return errors.slice(0, ERROR_LINES).join("\n");
}

async function moveInto(folder: string, draft: string, isWhole: () => boolean): Promise<void> {
  if (existsSync(folder) && !isWhole()) await removeAll([folder]);
  try {
    await onceFree(SCAN_MS, () => isWhole() || renameSync(draft, folder));
  } catch (error) {
    if (!isWhole()) throw error;
  }
}

function isAbandoned(name: string): boolean {
  const [, pid, started = ""] = DRAFT.exec(name) ?? [];
  return pid !== undefined && isKnownDead(Number(pid), started.replaceAll("_", ":"));
}

async function removeAll(folders: string[]): Promise<void> {
  await Promise.all(folders.map((folder) => rm(folder, { recursive: true, force: true, maxRetries: 3 })));
}
