// What the user last chose for an agent, which the next task begins with.
import { DIRECT } from "../../engine/contract/agents.ts";
import type { Overrides, ProjectInfo } from "../../engine/contract/operations.ts";
import type { Run } from "../../engine/contract/run.ts";
import type { Permissions } from "../../engine/contract/settings.ts";
import { seam } from "../connection/bridge.ts";
import { save, useSaved } from "../state/saved.ts";

const PERMISSIONS_KEY = "chosen/permissions";

type AgentChoices = Pick<Overrides, "model" | "effort" | "options">;

/** `over` is the default that it was chosen over. A new default in Settings takes its place. */
type ChosenPermissions = { permissions: Permissions; over: Permissions } | null;

function keyOf(agent: string | undefined, profile: string): string {
  return `chosen/agent/${agent}/${profile}`;
}

export async function rememberChoices({ settings }: Run, project?: ProjectInfo): Promise<void> {
  const { agent, profile = DIRECT, model, effort, options, permissions } = settings;
  save(keyOf(agent, profile), { model, effort, options });
  const { defaults } = project ?? (await seam.call("project", {}));
  save(PERMISSIONS_KEY, { permissions, over: defaults.permissions });
}

export function useLastChoices({ defaults }: ProjectInfo, agent: string | undefined, profile: string): Overrides {
  const [choices] = useSaved<AgentChoices | null>(keyOf(agent, profile), null);
  const [policy] = useSaved<ChosenPermissions>(PERMISSIONS_KEY, null);
  return { ...choices, ...(policy?.over === defaults.permissions && { permissions: policy.permissions }) };
}
