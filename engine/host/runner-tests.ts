// Whether each runner could take a run now, and what it lacks.
import { defaultAgent, locateAgent, packagesOf } from "../agents/installation.ts";
import { readRegistry, type AgentEntry } from "../agents/registry.ts";
import type { Diagnosis } from "../contract/agents.ts";
import { messageOf } from "../contract/errors.ts";
import { Wait } from "../contract/pause.ts";
import type { RunnerInfo, RunnerTest } from "../contract/runner-operations.ts";
import { isRemote, LOCAL, runnerOf } from "../contract/runners.ts";
import { listNames } from "../contract/wording.ts";
import { readProjectConfig, readUserConfig } from "../store/config.ts";
import type { Project } from "../tasks/project.ts";
import { listRunners, openRunner, requireRunner } from "../tasks/runners.ts";
import { BUILT_IN_DEFAULTS } from "../tasks/settings.ts";
import type { Runner } from "../workspace/runners/runner.ts";
import type { AgentCatalog } from "./agent-catalog.ts";

export { listRunners };

type Finding = RunnerTest["findings"][number];

export interface Examiner {
  catalog: AgentCatalog;
  /** Its config can name the default agent. */
  project: Project | undefined;
}

/** All of them side by side, or the one that is named. */
export async function testRunners(examiner: Examiner, name?: string): Promise<RunnerTest[]> {
  const { dataDir } = examiner.catalog.installation;
  if (!name) requireRunner(dataDir, runnerOf(readUserConfig(dataDir)));
  const chosen = listRunners(dataDir, name);
  return Promise.all(
    chosen.map((info) => testRunner(examiner, info, { isNeeded: name !== undefined || isInUse(info) })),
  );
}

/** One line for each runner but `local`, which the rest of `doctor` is about. One that is not in use is not entered. */
export async function diagnoseRunners(examiner: Examiner): Promise<Diagnosis[]> {
  const others = listRunners(examiner.catalog.installation.dataDir).filter(({ name }) => name !== LOCAL);
  const tests = others.map((info) => testRunner(examiner, info, { isNeeded: isInUse(info), isBrief: !isInUse(info) }));
  return (await Promise.all(tests)).map(({ name, verdict, findings }) => {
    const told = findings.filter((finding) => verdict === "ok" || finding.verdict !== "ok");
    return {
      subject: isRemote(name) ? `Runner ${name}` : "Sandbox",
      verdict,
      message: told.map(({ message }) => message).join("\n") || "Nothing is missing",
      ...(verdict === "problem" && { remedy: { action: "runners", target: name } }),
    };
  });
}

function isInUse({ name, is_default }: RunnerInfo): boolean {
  return is_default || isRemote(name);
}

async function testRunner(
  examiner: Examiner,
  info: RunnerInfo,
  { isNeeded, isBrief = false }: { isNeeded: boolean; isBrief?: boolean },
): Promise<RunnerTest> {
  const found: Finding[] = [];
  await examiner.catalog.whileOpen(async () => {
    try {
      for await (const finding of findingsOf(examiner, info.name, isBrief)) found.push(finding);
    } catch (error) {
      examiner.catalog.closing.throwIfAborted();
      // A run would wait for room, and then work.
      found.push({ verdict: error instanceof Wait ? "note" : "problem", message: messageOf(error) });
    }
  });
  const findings = found.map((each): Finding =>
    each.verdict === "ok" || isNeeded ? each : { ...each, verdict: "note" },
  );
  const worst = (["problem", "note"] as const).find((verdict) => findings.some((each) => each.verdict === verdict));
  return { ...info, verdict: worst ?? "ok", findings };
}

async function* findingsOf(examiner: Examiner, name: string, isBrief: boolean): AsyncIterable<Finding> {
  const { installation, closing } = examiner.catalog;
  const usual = usualAgentOf(examiner);
  const entries = readRegistry(installation.dataDir).filter(({ id, scripted }) => !scripted || id === usual?.id);
  const here = entries.filter((entry) => locateAgent(entry, installation));
  if (name === LOCAL) return yield* agentFindings(here, usual, "here");

  const runner = await runnerNamed(examiner, name, usual?.id ?? entries[0]?.id ?? "");
  const needs = await runner.test(closing);
  yield* needs.map(({ ok, text }): Finding => ({ verdict: ok ? "ok" : "problem", message: text }));
  if (isBrief || needs.some(({ ok }) => !ok)) return;

  const { tryRunner } = await import("../workspace/runners/trial.ts");
  const commands = entries.map(({ acp }) => acp.command);
  const { where, git, found } = await tryRunner(runner, commands, closing);
  yield {
    verdict: "ok",
    message: `Programs start ${where}, with git ${/\d+(\.\d+)+/.exec(git)?.[0] ?? "of some version"}`,
  };
  const there = entries.filter(({ acp }) => found.includes(acp.command));
  yield* runner.seesHome ? agentFindings(here, usual, "here") : agentFindings(there, usual, "there");
}

function runnerNamed({ catalog: { installation }, project }: Examiner, runner: string, agent: string): Promise<Runner> {
  const settings = { ...BUILT_IN_DEFAULTS, agent, base: "HEAD", runner };
  return openRunner(project ?? installation, settings);
}

function usualAgentOf({ catalog, project }: Examiner): AgentEntry | undefined {
  const { installation } = catalog;
  const named =
    (project && readProjectConfig(project.store).values.agent) ?? readUserConfig(installation.dataDir).agent;
  return named ? catalog.find(named) : defaultAgent(installation);
}

function agentFindings(present: AgentEntry[], usual: AgentEntry | undefined, side: "here" | "there"): Finding[] {
  const names = present.map(({ id }) => id);
  const listed: Finding[] = names.length > 0 ? [{ verdict: "ok", message: `Agents: ${listNames(names, 20)}` }] : [];
  if (usual ? names.includes(usual.id) : names.length > 0) return listed;
  if (!usual) return [{ verdict: "problem", message: `No agent is installed ${side}. Install one.` }];
  const lack = `${usual.name}, the default agent, is not installed ${side}: ${usual.acp.command} is not on the PATH.`;
  const packages = side === "there" && usual.package ? packagesOf(usual.package) : [];
  const line = `npm install -g ${packages.map(({ name, version }) => `${name}@${version}`).join(" ")}`;
  const advice = packages.length > 0 ? `Install it there with "${line}".` : "Install it, or choose another.";
  return [...listed, { verdict: "problem", message: `${lack} ${advice}` }];
}
