// Where one config file's value gives way to the other's.
import { Budget, type ProjectConfig, type UserConfig } from "./settings.ts";
import { configuredGates, configuredWorkflow } from "./workflows.ts";

/** A project can't loosen the user's gates or limits. */
export function ignoredInProject(user: UserConfig, project: ProjectConfig, chosen?: UserConfig["workflow"]): string[] {
  const workflow = chosen ?? configuredWorkflow(user, project);
  const messages: string[] = [];
  if (project.gates && configuredGates(workflow, user, project).length > new Set(project.gates).size) {
    messages.push(`.vibe/config.json can't remove a gate. Use --gates, or set "gates" in your own config.`);
  }
  if (!chosen && workflow !== (project.workflow ?? workflow)) {
    messages.push(`"workflow" in .vibe/config.json is ignored: it would remove one of your gates. Use --workflow.`);
  }
  for (const limit of Budget.keyof().options) {
    const own = user.budget?.[limit] ?? Infinity;
    if ((project.budget?.[limit] ?? own) <= own) continue;
    messages.push(
      `"budget.${limit}" in .vibe/config.json is ignored: a project can't raise your limit of ${own}. Use --max-${limit}, or raise it in your own config.`,
    );
  }
  return messages;
}

/** Each limit is the lower of the two. */
export function configuredBudget(user: UserConfig, project: ProjectConfig): Budget | undefined {
  const limits = Budget.keyof().options.flatMap((limit) => {
    const amounts = [user, project].flatMap(({ budget }) => budget?.[limit] ?? []);
    return amounts.length > 0 ? [[limit, Math.min(...amounts)] as const] : [];
  });
  return (user.budget ?? project.budget) && Object.fromEntries(limits);
}

/** The user's keys, such as `checks` or `budget.cost`, in whose place this project has a value of its own. */
export function overriddenByProject(user: UserConfig, project: ProjectConfig): string[] {
  const workflow = configuredWorkflow(user, project);
  const effective: UserConfig = {
    ...user,
    ...project,
    workflow,
    gates: configuredGates(workflow, user, project),
    budget: configuredBudget(user, project),
    instructions: { ...user.instructions, ...project.instructions },
  };
  const differing = (own: object, other: object): string[] =>
    Object.entries(own).flatMap(([key, value]: [string, unknown]) => {
      const theirs: unknown = Reflect.get(other, key);
      if (value === undefined || JSON.stringify(value) === JSON.stringify(theirs)) return [];
      return value instanceof Object && !Array.isArray(value)
        ? differing(value, Object(theirs)).map((inner) => `${key}.${inner}`)
        : key;
    });
  return differing(user, effective);
}
