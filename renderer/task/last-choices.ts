// What the user last chose, which the next task begins with.
import { DIRECT } from "../../engine/contract/agents.ts";
import type { Overrides, ProjectInfo } from "../../engine/contract/operations.ts";
import type { Run } from "../../engine/contract/run.ts";
import { LOCAL, runnerOf } from "../../engine/contract/runners.ts";
import type { Permissions } from "../../engine/contract/settings.ts";
import { seam } from "../connection/bridge.ts";
import { save, useSaved } from "../state/saved.ts";
import { usualPermissions } from "./runner-fields.tsx";

const RUNNER_KEY = "chosen/runner";

type AgentChoices = Pick<Overrides, "model" | "effort" | "options">;

/** `over` is the default that it was chosen over. A new default in Settings takes its place. */
type ChosenPermissions = { permissions: Permissions; over: Permissions } | null;
type ChosenRunner = { runner: string; over: string } | null;

function keyOf(agent: string | undefined, profile: string): string {
  return `chosen/agent/${agent}/${profile}`;
}

/** Each runner has its own, so that what was allowed in the sandbox is not then allowed outside it. */
function permissionsKeyOf(runner: string): string {
  return runner === LOCAL ? "chosen/permissions" : `chosen/permissions/${runner}`;
}

export async function rememberChoices({ settings }: Run, project?: ProjectInfo): Promise<void> {
  const { agent, profile = DIRECT, model, effort, options, permissions } = settings;
  const runner = runnerOf(settings);
  save(keyOf(agent, profile), { model, effort, options });
  const over = usualPermissions(project ?? (await seam.call("project", {})), runner);
  save(permissionsKeyOf(runner), { permissions, over });
}

export function rememberRunner({ settings }: Run, { defaults }: ProjectInfo): void {
  save(RUNNER_KEY, { runner: runnerOf(settings), over: runnerOf(defaults) });
}

/** @param chosen What the form has, which the rest depends on. */
export function useLastChoices(
  project: ProjectInfo,
  chosen: Pick<Overrides, "agent" | "runner"> & { profile: string },
): Overrides {
  const { defaults, runners } = project;
  const [choices] = useSaved<AgentChoices | null>(keyOf(chosen.agent ?? defaults.agent, chosen.profile), null);
  const [last] = useSaved<ChosenRunner>(RUNNER_KEY, null);
  const holds = last?.over === runnerOf(defaults) && runners.some(({ name }) => name === last.runner);
  const runner = chosen.runner ?? (holds ? last.runner : runnerOf(defaults));
  const [policy] = useSaved<ChosenPermissions>(permissionsKeyOf(runner), null);
  const isChosen = policy?.over === usualPermissions(project, runner);
  return { ...choices, ...(holds && { runner }), ...(isChosen && { permissions: policy.permissions }) };
}
