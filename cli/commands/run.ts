import { InvalidArgumentError, Option, type Command } from "commander";
import type { Entrant, Input } from "../../engine/contract/operations.ts";
import { AtLimit, Gate, Land, Workflow } from "../../engine/contract/settings.ts";
import type { Context } from "../context.ts";
import { drive, race } from "../follow/drive.ts";
import { examples, REF_HELP } from "../help.ts";
import { FILE_HELP, readText } from "../text-input.ts";
import { freshNotices } from "../views/notices.ts";
import { standing } from "../views/status.ts";
import { detach, DETACH_HELP } from "./background.ts";
import { budgetOf, withBudgetFlags, type BudgetFlags } from "./budget.ts";
import { withControlFlags, type ControlFlags } from "./controls.ts";
import { agentOfSession, originOf, withOriginFlags, type OriginFlags } from "./origin.ts";
import { offerSandbox, runnerOption } from "./runners.ts";

export interface TaskFlags extends BudgetFlags, ControlFlags, OriginFlags {
  file?: string;
  agent?: string[];
  profile?: string[];
  model?: string[];
  reviewer?: string;
  workflow?: Workflow;
  base?: string;
  check?: string[];
  gates?: Gate[];
  withChanges?: boolean;
  land?: Land;
  follow?: boolean;
  after?: string[];
  at?: string;
  atLimit?: AtLimit;
  fallback?: string[];
  runner?: string;
}

interface FollowFlags {
  wait: boolean;
  detach?: boolean;
}

export function addRun(program: Command, context: Context): void {
  withFollowFlags(withTaskFlags(program.command("run")))
    .summary("give a task to an agent, and follow it")
    .description(
      "Gives a task to an agent in a new worktree, and follows it through the checks to the merge. Approvals can be " +
        "answered here or in any other interface. Ctrl-C cancels a working run, and leaves one at a gate waiting.",
    )
    .addHelpText(
      "after",
      examples({
        'vibe run "Add a --verbose flag"': "use the project's settings",
        'vibe run "Fix #12" --check "npm test"': "name the checks",
        "vibe run --issue 12 --follow": "from an issue to a pull request that is followed",
        "vibe run --file task.md --detach": "leave it in the background",
        'vibe run "Finish this" --with-changes': "begin with your uncommitted edits",
        'vibe run "Fix typos" --gates none': "merge without asking",
        'vibe run "Add SSO" --workflow full': "spec, plan, build and review",
        'vibe run "Add gift cards" --workflow split': "have it split into subtasks",
        'vibe run "Upgrade React" --runner sandbox': "unasked, and kept from your files",
        'vibe run "Document it" --after 3a': "once 3a has landed",
        'vibe run "Fix #12" --agent claude --agent codex': "race two agents",
      }),
    )
    .action(async (words: string[], flags: TaskFlags & FollowFlags) => {
      const task = await taskOf(context, words, flags);
      if (flags.detach) await detach(context, "entrants" in task ? "race" : "create", task);
      else await ("entrants" in task ? race(context, task, flags) : drive(context, "create", task, flags));
    });
}

export function addAdd(program: Command, context: Context): void {
  withTaskFlags(program.command("add"))
    .summary("save a task as a draft")
    .description('Saves a task and its settings as a draft. Nothing runs until "vibe start".')
    .addHelpText("after", examples({ 'vibe add "Add a --verbose flag"': "prints the draft's id" }))
    .action(async (words: string[], flags: TaskFlags) => {
      const task = await taskOf(context, words, flags);
      const seam = await context.seam();
      const added = await seam.call("entrants" in task ? "race" : "create", { ...task, draft: true });
      const notices = await freshNotices(seam, [added].flat());
      context.output(added, () => [...notices, ...[added].flat().flatMap((run) => standing(run, context))]);
    });
}

export function addStart(program: Command, context: Context): void {
  withFollowFlags(program.command("start"))
    .argument("<ref>", REF_HELP)
    .summary("start a draft, and follow it")
    .description('Starts a draft, and follows it as "vibe run" does.')
    .addHelpText("after", examples({ "vibe start 3a": "follow it here", "vibe start 3 --detach": "in the background" }))
    .action((run: string, flags: FollowFlags) =>
      flags.detach ? detach(context, "start", { run }) : drive(context, "start", { run }, flags),
    );
}

export function withTaskFlags(command: Command): Command {
  command
    .argument("[text...]", "what the agent should do")
    .option("--file <file>", FILE_HELP)
    .option("--agent <id>", "the agent to use; repeat it for a race", append)
    .option("--profile <name>", "whose key and address the agent uses; direct is its own login", append)
    .option("--model <id>", "one of the agent's models; repeat it for a race", append)
    .option("--reviewer <id>", "the agent that reviews, in the full workflow")
    .addOption(
      new Option(
        "--workflow <name>",
        "the phases to go through; ask only answers, and can't be the config's default",
      ).choices(Workflow.options),
    )
    .option(
      "--base <branch>",
      "the branch to start from and merge into, or an open run to stack on; origin/NAME uses your NAME",
    )
    .option("--check <command>", "a command that must pass, in place of the configured ones; repeatable", addCheck)
    .option("--gates <list>", `where to ask you: ${Gate.options.join(",")} or none`, parseGates)
    .option("--after <ref>", "begin once that run has landed; repeatable", append)
    .option("--at <time>", 'begin later, such as at 02:00, "tomorrow 6am" or "in 3 hours"')
    .addOption(
      new Option("--at-limit <what>", "at a usage limit: pause for you, or wait until it passes").choices(
        AtLimit.options,
      ),
    )
    .option("--fallback <name>", "an agent or profile that takes over at a usage limit; repeatable", append)
    .addOption(runnerOption())
    .option("--with-changes", "begin with your uncommitted edits, which then land with the run")
    .addOption(new Option("--land <how>", "what a yes at the merge gate does").choices(Land.options))
    .addOption(
      new Option("--follow", "land as a pull request, and follow that; short for --land pull_request").conflicts(
        "land",
      ),
    );
  return withBudgetFlags(withOriginFlags(withControlFlags(command)));
}

function withFollowFlags(command: Command): Command {
  return command.option("--no-wait", "leave at a gate, with exit code 3").option("--detach", DETACH_HELP);
}

export async function taskOf(
  context: Context,
  words: string[],
  flags: TaskFlags,
): Promise<Input<"create"> | Input<"race">> {
  const { reviewer, workflow, base, check: checks, gates, permissions, effort, option: options, session } = flags;
  const entrants = entrantsOf(context, flags);
  const prompt = await readText(words, flags.file);
  const owner = flags.agent ? undefined : await agentOfSession(context, session);
  const task = {
    prompt,
    effort,
    options,
    ...originOf(flags),
    land: flags.follow ? "pull_request" : flags.land,
    with_changes: flags.withChanges,
    after: flags.after,
    at: flags.at,
    at_limit: flags.atLimit,
    fallback: flags.fallback,
    runner: flags.runner,
    reviewer,
    workflow,
    base,
    checks,
    gates,
    permissions,
    budget: budgetOf(flags),
  };
  await offerSandbox(context, task);
  return entrants.length > 1 ? { ...task, entrants } : { ...task, ...entrants[0], ...(owner && { agent: owner }) };
}

/** A flag given once holds for every run. One given several times has a value for each. */
function entrantsOf(context: Context, { agent = [], profile = [], model = [] }: TaskFlags): Entrant[] {
  const lists = [agent, profile, model];
  const length = Math.max(...lists.map((list) => list.length));
  if (lists.some((list) => list.length > 1 && list.length < length)) {
    throw context.usageError("In a race, give each of --agent, --profile and --model once, or once for every run");
  }
  return Array.from({ length }, (_, index) => ({
    agent: agent[index] ?? agent[0],
    profile: profile[index] ?? profile[0],
    model: model[index] ?? model[0],
  }));
}

function append(value: string, earlier: string[] = []): string[] {
  return [...earlier, value];
}

function addCheck(command: string, earlier: string[] = []): string[] {
  if (command.trim() === "") throw new InvalidArgumentError('Give a command, such as "npm test".');
  return [...earlier, command];
}

function parseGates(list: string): Gate[] {
  if (list === "none") return [];
  const gates = Gate.array().safeParse(list.split(",").map((name) => name.trim()));
  if (gates.success) return gates.data;
  throw new InvalidArgumentError(`Give none, or any of ${Gate.options.join(", ")} with commas between.`);
}
