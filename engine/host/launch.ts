import { noAgentInstalled } from "../agents/installation.ts";
import { refreshIntegrations } from "../agents/integrate/integration.ts";
import { commandFile, writeCommand } from "../agents/integrate/stable-command.ts";
import { planSignIn, planTerminalLaunch } from "../agents/launch.ts";
import { findAgent, type AgentEntry } from "../agents/registry.ts";
import { LaunchFolder } from "../agents/terminal/launch-folder.ts";
import { openTerminal } from "../agents/terminal/open.ts";
import { findTerminal, type Terminal } from "../agents/terminal/terminals.ts";
import { requireAllowed } from "../contract/decide.ts";
import { messageOf, VibeError } from "../contract/errors.ts";
import type { Parsed } from "../contract/operations.ts";
import type { Run } from "../contract/run.ts";
import { isRemote, runnerOf } from "../contract/runners.ts";
import type { Launch } from "../contract/terminal-operations.ts";
import type { RunManager } from "../runs/run-manager.ts";
import {
  changeChoice,
  checkChoice,
  defaultProfile,
  reviewerChoice,
  type AgentChoice,
} from "../session/agent-choice.ts";
import { readUserConfig } from "../store/config.ts";
import { MARK_VARIABLE } from "../system/process-tree.ts";
import type { LaunchPlan } from "../system/supervisor.ts";
import type { Project } from "../tasks/project.ts";
import { defaultsOf } from "../tasks/settings.ts";
import { terminalMarkOf } from "../workflows/terminal/hand-over.ts";
import { worktreeOf } from "../workspace/workspace.ts";

export { runLauncher, type LaunchEnd } from "../agents/terminal/launcher.ts";

/** Opens an agent's own CLI in a terminal. All that can fail is tried before a run's hosted agent is stopped. */
export async function launch(runs: RunManager, by: string, input: Parsed<"launch">): Promise<Launch> {
  const { project } = runs;
  const found = input.run === undefined ? undefined : await runs.find(input.run);
  const handed = input.sign_in ? undefined : found;
  if (handed) requireAllowed(handed.run, "handOver");
  if (found && input.sign_in) requireLoginHere(found.run);
  const choice = await choiceFor(project, input, found?.run);
  const entry = findAgent(project.dataDir, choice.agent);
  const { terminal, warnings } = terminalFor(project, input, handed?.run);

  const cwd = handed ? worktreeOf(project, handed.folder, handed.run).path : project.root;
  const runEnv = handed && { VIBE_RUN: handed.run.id, [MARK_VARIABLE]: terminalMarkOf(handed.run) };
  const env = { ...project.env, VIBE_PROJECT: project.root, ...runEnv };
  const planFor = async (session: string | undefined, dryRun: boolean): Promise<LaunchPlan> =>
    input.sign_in
      ? planSignIn(entry, project, { env, cwd }, input.method)
      : planTerminalLaunch(entry, project, { ...choice, env, cwd, session, dryRun });
  let session = sessionToContinue(entry, handed?.run);
  const describe = async (launcher: string | null): Promise<Launch> => {
    const { command, args, env: whole } = await planFor(session, true);

    const added = Object.entries(whole).filter(
      ([name, value]) => project.env[name] !== value && name !== MARK_VARIABLE,
    );
    const where = { terminal: terminal?.name ?? null, continues: session !== undefined, launcher, warnings };
    return { agent: entry.id, command, args, cwd, env: Object.fromEntries(added), ...where };
  };
  if (input.dry_run) return describe(null);

  let plan = await planFor(session, false);
  warnings.push(...refreshIntegrations(entry, project));
  writeCommand(project);
  const { ticket, folder } = LaunchFolder.create(project.dataDir);
  try {
    if (handed) {
      const stopped = await runs.command(handed.run.id, { name: "handOver", input: { ticket }, by });
      if (sessionToContinue(entry, stopped) !== session) {
        session = sessionToContinue(entry, stopped);
        plan = await planFor(session, false);
      }
    }
    const waitsForThis = handed ?? (found?.run.reason_code === "sign_in" ? found : undefined);
    folder.giveOrders({ plan, afterwards: waitsForThis && planResume(project, waitsForThis.run) });
    if (terminal) await openTerminal(terminal, folder, commandFile(project.dataDir), project.env);
  } catch (error) {
    folder.remove();
    throw withRemedyFor(handed?.run, error);
  }
  return describe(terminal ? null : folder.path);
}

function requireLoginHere({ id, settings }: Run): void {
  if (!isRemote(runnerOf(settings))) return;
  const lack = `Run ${id} works on the runner "${runnerOf(settings)}", which a login here doesn't reach.`;
  throw new VibeError("wrong_state", `${lack} Sign in there, or use a profile.`);
}

/** A dry run shows the rest of the plan even where no terminal can be opened. */
function terminalFor(
  { env, dataDir }: Project,
  { here, dry_run }: Parsed<"launch">,
  handed: Run | undefined,
): { terminal?: Terminal; warnings: string[] } {
  try {
    return { terminal: here ? undefined : findTerminal(env, readUserConfig(dataDir).terminal), warnings: [] };
  } catch (error) {
    if (!dry_run) throw withRemedyFor(handed, error);
    return { warnings: [messageOf(error)] };
  }
}

/** Without the run, the remedy would open the agent in the user's own checkout. */
function withRemedyFor(handed: Run | undefined, error: unknown): unknown {
  if (!handed || !(error instanceof VibeError) || error.remedy?.action !== "launch_here") return error;
  return new VibeError(error.code, error.message, { remedy: { ...error.remedy, target: handed.id } });
}

async function choiceFor(project: Project, input: Parsed<"launch">, run: Run | undefined): Promise<AgentChoice> {
  const { dataDir } = project;
  if (run) {
    const current = input.sign_in && run.phase === "review" ? reviewerChoice(dataDir, run.settings) : run.settings;
    return changeChoice(dataDir, current, input);
  }
  const agent = input.agent ?? (await defaultsOf(project)).defaults.agent;
  if (!agent) throw noAgentInstalled();
  return checkChoice(dataDir, { agent, profile: input.profile ?? defaultProfile(dataDir, findAgent(dataDir, agent)) });
}

function sessionToContinue(entry: AgentEntry, run: Run | undefined): string | undefined {
  return run?.agent === entry.id && entry.terminal?.resume_args && run.session?.informed ? run.session.id : undefined;
}

/** It goes to the background, since the terminal closes with the launcher. */
function planResume({ root, env, dataDir }: Project, { id }: Run): LaunchPlan {
  // The launcher runs this later, when the stable command may be all that still leads to Vibe.
  const command = commandFile(dataDir);
  return { command, args: ["resume", id, "--detach"], env, cwd: root };
}
