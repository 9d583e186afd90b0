import type { Run } from "../contract/run.ts";
import type { Environment } from "../system/environment.ts";

/** Nobody is there to close an editor, turn a page or answer. `true` leaves a text as it was proposed. */
const UNATTENDED: Environment = {
  EDITOR: "true",
  VISUAL: "true",
  GIT_EDITOR: "true",
  GIT_SEQUENCE_EDITOR: "true",
  PAGER: "cat",
  GIT_PAGER: "cat",
  GIT_TERMINAL_PROMPT: "0",
  GCM_INTERACTIVE: "never",
  GH_PROMPT_DISABLED: "1",
};

/** Each would win over the above for its own tool. */
const TOOLS_OWN = /^((GH|GLAB|JJ|KUBE|SUDO|SVN|SYSTEMD|AWS|BAT|DELTA|PSQL)_|HG|MAN|npm_config_)(EDITOR|PAGER)$/i;

/** The user's environment, for programs that no person watches. */
export function unattended(env: Environment): Environment {
  return { ...Object.fromEntries(Object.entries(env).filter(([name]) => !TOOLS_OWN.test(name))), ...UNATTENDED };
}

/** What every program of a run is told of it. */
export function runVariables(root: string, { id, port }: Pick<Run, "id" | "port">): Environment {
  return { VIBE_RUN: id, VIBE_PROJECT: root, ...(port && { VIBE_PORT: String(port) }) };
}

/** What setup, checks, hooks, the dev server and the agent of a run get. */
export function runEnvironment(env: Environment, root: string, run: Pick<Run, "id" | "port">): Environment {
  return { ...unattended(env), ...runVariables(root, run) };
}
