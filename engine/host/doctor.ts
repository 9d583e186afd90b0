import { locateAgent, notInstalled } from "../agents/installation.ts";
import { describeClash } from "../agents/integrate/path-link.ts";
import { limitationsOf } from "../agents/limitations.ts";
import { readKey } from "../agents/profiles/keys.ts";
import { findProfile, readProfiles } from "../agents/profiles/saved.ts";
import { readRegistry, type AgentEntry } from "../agents/registry.ts";
import { findTerminal } from "../agents/terminal/terminals.ts";
import type { Diagnosis } from "../contract/agents.ts";
import { messageOf, VibeError } from "../contract/errors.ts";
import { isRemote, runnerOf } from "../contract/runners.ts";
import { count, listNames } from "../contract/wording.ts";
import { readUserConfig } from "../store/config.ts";
import type { Environment } from "../system/environment.ts";
import { lastNotifyFailure } from "../system/notify-command.ts";
import { readOutput } from "../system/read-output.ts";
import { defaultProfile } from "../session/agent-choice.ts";
import { requireRunner } from "../tasks/runners.ts";
import type { AgentCatalog } from "./agent-catalog.ts";
import { describeProject } from "./project-info.ts";
import { diagnoseRunners, type Examiner } from "./runner-tests.ts";

const VERSION_TIMEOUT_MS = 30_000;
const OLDEST_GIT = "2.31";
const OLDEST_NODE = "20.19";

/** Checks all that a run depends on, one thing at a time, since agents are heavy. Nothing is sent to a model. */
export async function examine(
  examiner: Examiner & { isAgent: boolean },
  onDiagnosis?: (diagnosis: Diagnosis) => void,
): Promise<Diagnosis[]> {
  const diagnoses: Diagnosis[] = [];
  for await (const diagnosis of diagnosesOf(examiner, examiner.isAgent)) {
    diagnoses.push(diagnosis);
    onDiagnosis?.(diagnosis);
  }
  return diagnoses;
}

async function* diagnosesOf({ catalog, project }: Examiner, isAgent: boolean): AsyncIterable<Diagnosis> {
  const { env, dataDir } = catalog.installation;
  yield await check("git", "problem", () => requireVersion("git", OLDEST_GIT, env, "Install a newer git."));
  yield await check("Node", "note", async () => {
    const advice = "Vibe needs Node.js and its npm to install agents.";
    const node = await requireVersion("node", OLDEST_NODE, env, advice);
    return `${node}, with npm ${await requireVersion("npm", "8", env, advice)}`;
  });
  const clash = describeClash(catalog.installation);
  if (clash) yield { subject: "Command", verdict: "note", message: clash };
  const config = await check("Config", "problem", () => {
    findProfile(dataDir, readUserConfig(dataDir).profile);
    requireRunner(dataDir, runnerOf(readUserConfig(dataDir)));
    return `${count(readRegistry(dataDir).length, "agent")} and ${count(readProfiles(dataDir).length, "profile")} in ${dataDir}`;
  });
  yield config;
  if (config.verdict !== "ok") return;

  if (project) {
    const { problems } = await describeProject(project, catalog);
    yield* problems.map((message): Diagnosis => ({ subject: "Project", verdict: "problem", message }));
    if (problems.length === 0) yield { subject: "Project", verdict: "ok", message: project.root };
  }
  for (const profile of readProfiles(dataDir).filter(({ key }) => key)) {
    yield await check(`Profile ${profile.name}`, "problem", async () => {
      await readKey(profile, catalog.installation, catalog.closing);
      return "Its key can be read";
    });
  }
  const notifyFailure = readUserConfig(dataDir).notify && lastNotifyFailure(dataDir);
  if (notifyFailure) yield { subject: "Notify", verdict: "note", message: notifyFailure };
  yield* examineAgents(catalog);
  // Only a person may test a runner.
  if (!isAgent) yield* await diagnoseRunners({ catalog, project });
  yield await check("Terminal", "note", () => findTerminal(env, readUserConfig(dataDir).terminal).name);
}

async function* examineAgents(catalog: AgentCatalog): AsyncIterable<Diagnosis> {
  const { installation } = catalog;
  const entries = readRegistry(installation.dataDir).filter(({ scripted }) => !scripted);
  const installed = entries.filter((entry) => locateAgent(entry, installation));
  for (const entry of installed) {
    const notes = limitationsOf(entry).map(({ message }) => message);
    yield await check(entry.name, "problem", () => greet(catalog, entry, (message) => notes.push(message)));
    if (notes.length > 0) yield { subject: entry.name, verdict: "note", message: notes.join(" ") };
  }

  const user = readUserConfig(installation.dataDir);
  const chosen = user.agent;
  // Another machine has its own agents.
  const areNeeded = !isRemote(runnerOf(user));
  if (chosen && areNeeded) {
    const diagnosis = await check("Default agent", "problem", () => {
      const entry = catalog.find(chosen);
      if (!locateAgent(entry, installation)) throw notInstalled(entry, entry.acp.command, installation);
      return entry.name;
    });
    if (diagnosis.verdict !== "ok") yield diagnosis;
  }
  const missing = entries.filter((entry) => !installed.includes(entry)).map(({ id }) => id);
  if (missing.length === 0) return;
  const message = `Not installed: ${listNames(missing)}.`;
  yield {
    subject: "Agents",
    verdict: installed.length > 0 || !areNeeded ? "note" : "problem",
    message,
    remedy: { action: "agents" },
  };
}

async function greet(catalog: AgentCatalog, entry: AgentEntry, onNotice: (message: string) => void): Promise<string> {
  const { installation } = catalog;
  const profile = defaultProfile(installation.dataDir, entry);
  await catalog.probe(entry, { profile, onNotice });
  const as = profile ? ` with the profile "${profile}"` : "";
  return `Opens a conversation${as}: ${locateAgent(entry, installation)?.path}`;
}

/** @param look Gives what it found, or throws an error that says what to do. */
async function check(
  subject: string,
  otherwise: Diagnosis["verdict"],
  look: () => string | Promise<string>,
): Promise<Diagnosis> {
  try {
    return { subject, verdict: "ok", message: await look() };
  } catch (error) {
    return { subject, verdict: otherwise, message: messageOf(error), remedy: VibeError.from(error).remedy };
  }
}

async function requireVersion(command: string, oldest: string, env: Environment, advice: string): Promise<string> {
  const plan = { command, args: ["--version"], env, cwd: process.cwd() };
  const { stdout } = await readOutput(plan, { chore: "doctor", timeoutMs: VERSION_TIMEOUT_MS });
  const version = /\d+\.\d+\.\d+/.exec(stdout)?.[0];
  if (version && version.localeCompare(oldest, "en", { numeric: true }) >= 0) return version;
  const problem = version ? `${command} ${version} is older than ${oldest}` : `${command} was not found on your PATH`;
  throw new VibeError("not_found", `${problem}. ${advice}`);
}
