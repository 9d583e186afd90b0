import type { AgentInfo, ProjectInfo } from "../../engine/contract/operations.ts";
import { onRunner } from "../../engine/contract/runner-wording.ts";
import type { AtLimit, Land, Permissions, TaskWorkflow } from "../../engine/contract/settings.ts";
import type { Option } from "../ui/choice.tsx";

export const PERMISSION_OPTIONS: Option<Permissions>[] = [
  { value: "ask", label: "Ask for everything", hint: "Every request of the agent's comes to you." },
  { value: "edits", label: "Ask before commands", hint: "Reads and edits inside the worktree are allowed." },
  { value: "all", label: "Allow everything", hint: "The agent can run any command as you, unasked." },
];

export function permissionOptions(runner: string | undefined): Option<Permissions>[] {
  const where = onRunner({ runner });
  const hint = `The agent can run any command ${where}, unasked.`;
  return PERMISSION_OPTIONS.map((option) => (where && option.value === "all" ? { ...option, hint } : option));
}

export const WORKFLOW_OPTIONS: Option<TaskWorkflow>[] = [
  { value: "quick", label: "Quick", hint: "Build, check and merge." },
  { value: "plan", label: "Plan first", hint: "The agent writes a plan before it builds." },
  { value: "full", label: "Full", hint: "A spec, a plan, the build, and a review in a fresh conversation." },
  {
    value: "split",
    label: "Split into subtasks",
    hint: "You approve a plan. Its parts run side by side, and merge as one.",
  },
];

export const AT_LIMIT_OPTIONS: Option<AtLimit>[] = [
  { value: "wait", label: "Wait, then go on", hint: "The run resumes by itself once the limit has passed." },
  { value: "pause", label: "Pause for me", hint: "The run stays paused until you resume it." },
];

export function agentOptions(agents: AgentInfo[]): Option[] {
  return agents.map(({ id, name, installed, scripted }) => {
    const kind = scripted ? "Follows a script. It can only do the sample project's task." : undefined;
    return { value: id, label: name, hint: installed ? kind : "Not installed" };
  });
}

export function branchOptions({
  branches,
  remote_branches,
}: Pick<ProjectInfo, "branches" | "remote_branches">): Option[] {
  return [
    ...branches.map((branch) => ({ value: branch, label: branch })),
    ...remote_branches.map((name) => ({ value: name, label: name, hint: "Makes a local branch that tracks it." })),
  ];
}

export const LAND_OPTIONS: Option<Land>[] = [
  { value: "merge", label: "Merge it here", hint: "Into your own base branch" },
  { value: "pull_request", label: "Open a pull request", hint: "And follow it through CI and reviews" },
];
