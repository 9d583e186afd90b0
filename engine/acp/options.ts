import type { SessionConfigOption, SessionConfigSelectOption } from "@agentclientprotocol/sdk";
import { VibeError } from "../contract/errors.ts";
import type { Overrides, ProjectInfo } from "../contract/operations.ts";
import type { Run } from "../contract/run.ts";
import type { Permissions, Workflow } from "../contract/settings.ts";

/** What a session's next task is to have. The project's defaults supply the rest. */
export type Choices = Pick<Overrides, "agent" | "model" | "workflow" | "permissions">;

/** Stands for no choice of model. An agent may have a model of its own named "default". */
const OWN_MODEL = "(default)";

/** Not `split`: the requests of its subtasks would be in no session. */
const WORKFLOWS: (SessionConfigSelectOption & { value: Workflow })[] = [
  { value: "quick", name: "Quick", description: "Build it, check it, and wait for /merge" },
  { value: "plan", name: "Plan", description: "Write a plan first" },
  { value: "full", name: "Full", description: "A spec and a plan first, and a review after" },
  { value: "ask", name: "Ask", description: "Answer a question, and change nothing" },
];

const PERMISSIONS: (SessionConfigSelectOption & { value: Permissions })[] = [
  { value: "ask", name: "Ask first", description: "Ask before edits and commands" },
  { value: "edits", name: "Allow edits", description: "Allow edits in the worktree, and ask before commands" },
  { value: "all", name: "Allow all", description: "Never ask" },
];

export function choicesOf({ settings: { agent, model, workflow, permissions } }: Run): Choices {
  return { agent, model, workflow, permissions };
}

export function configOptions({ agents, defaults }: ProjectInfo, choices: Choices): SessionConfigOption[] {
  const { agent = defaults.agent, workflow = defaults.workflow, permissions = defaults.permissions } = choices;
  const usable = agents.filter(({ id, installed, scripted }) => id === agent || (installed && !scripted));
  const models = [{ id: OWN_MODEL, name: "Default model" }, ...(agents.find(({ id }) => id === agent)?.models ?? [])];
  const named = (list: typeof models): SessionConfigSelectOption[] => list.map(({ id, name }) => ({ value: id, name }));
  return [
    select({ id: "workflow", name: "Workflow", category: "mode" }, workflow, WORKFLOWS),
    ...(agent ? [select({ id: "agent", name: "Agent" }, agent, named(usable))] : []),
    select({ id: "model", name: "Model", category: "model" }, choices.model ?? OWN_MODEL, named(models)),
    select({ id: "permissions", name: "Permissions" }, permissions, PERMISSIONS),
  ];
}

/** Any model is taken, since an agent names its own only once it has run. */
export function choose(project: ProjectInfo, choices: Choices, id: string, value: unknown): Choices {
  const all = configOptions(project, choices);
  const option = all.find((each) => each.id === id);
  if (option?.type !== "select")
    throw new VibeError("invalid_input", `There is no option "${id}". Set ${all.map((each) => each.id).join(", ")}.`);
  if (value === option.currentValue) return choices;
  if (id === "model" && typeof value === "string" && value.trim())
    return { ...choices, model: value === OWN_MODEL ? undefined : value };
  const values = option.options.flatMap((each) => ("value" in each ? each.value : []));
  if (!values.some((each) => each === value))
    throw new VibeError("invalid_input", `The option "${id}" takes one of: ${values.join(", ")}.`);
  return { ...choices, ...(id === "agent" && { model: undefined }), [id]: value };
}

function select(
  about: { id: string; name: string; category?: string },
  currentValue: string,
  listed: SessionConfigSelectOption[],
): SessionConfigOption {
  const isListed = listed.some(({ value }) => value === currentValue);
  const options = isListed ? listed : [...listed, { value: currentValue, name: currentValue }];
  return { ...about, type: "select", currentValue, options };
}
