import type { Environment } from "../system/environment.ts";
import type { Project } from "./project.ts";

/** What setup, checks, hooks and the agent of a run get. */
export function runEnvironment({ env, root }: Project, id: string): Environment {
  return { ...env, VIBE_RUN: id, VIBE_PROJECT: root };
}
