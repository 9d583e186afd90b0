import { InvalidArgumentError, Option, type Command } from "commander";
import { DIRECT, type Profile } from "../../engine/contract/agents.ts";
import { VibeError } from "../../engine/contract/errors.ts";
import type { Input } from "../../engine/contract/operations.ts";
import type { Context } from "../context.ts";
import { examples } from "../help.ts";
import { readSecret } from "../secret-input.ts";
import { printableLine } from "../terminal/printable.ts";
import { dim } from "../terminal/style.ts";
import { table } from "../terminal/table.ts";

interface ProfileFlags {
  agent?: string;
  baseUrl?: string;
  model?: string;
  env?: Record<string, string>;
  keyEnv?: string;
  keyCommand?: string;
  storeKey?: boolean;
}

export function addProfiles(program: Command, context: Context): void {
  const list = async (): Promise<void> => {
    const { catalog } = await context.host();
    const all = await catalog.call("profiles", {});
    context.output(all, () => profileTable(all, catalog.chosenProfile));
  };
  const profiles = program
    .command("profiles")
    .summary("manage the keys and addresses that agents use")
    .description(`A profile gives an agent a base URL, a model, variables and a key. "${DIRECT}" is its own login.`)
    .addHelpText(
      "after",
      examples({
        "vibe profiles add work --agent claude --key-env WORK_KEY": "take the key from a variable",
        'vibe run "Fix the tests" --profile work': "use it once",
        "vibe profiles use work": "use it from now on",
      }),
    )
    .action(list);
  profiles.command("list").description("list the profiles").action(list);

  withProfileFlags(profiles.command("add"))
    .description("add a profile")
    .action((name: string, flags: ProfileFlags) => save(context, name, flags, "add"));
  withProfileFlags(profiles.command("set"))
    .description("change a profile, or add it; an empty value removes a field")
    .action((name: string, flags: ProfileFlags) => save(context, name, flags, "set"));

  profiles
    .command("use")
    .argument("<name>", `a profile, or ${DIRECT}`)
    .description("make a profile the default for new runs")
    .action(async (name: string) => {
      const used = await (await context.host()).catalog.call("useProfile", { name });
      context.output(used, () => [`New runs use the profile "${used.name}".`]);
    });

  profiles
    .command("remove")
    .argument("<name>")
    .description("remove a profile and its stored key")
    .action(async (name: string) => {
      const left = await (await context.host()).catalog.call("removeProfile", { name });
      context.output(left, () => [printableLine(`Removed the profile "${name}".`)]);
    });
}

function withProfileFlags(command: Command): Command {
  return command
    .argument("<name>", "letters, digits, dots and dashes")
    .option("--agent <id>", "the one agent that it is for")
    .option("--base-url <url>", "where the agent sends its requests")
    .option("--model <id>", "the model to ask for")
    .option("--env <name=value>", "a variable for the agent, in which ${key} stands for the key; repeatable", addPair)
    .addOption(new Option("--key-env <name>", "the variable that holds the key").conflicts(["keyCommand", "storeKey"]))
    .addOption(new Option("--key-command <command>", "a command that prints the key").conflicts("storeKey"))
    .option("--store-key", "ask for the key, or read it from stdin, and keep it in a file that only you can read");
}

function addPair(pair: string, earlier: Record<string, string> = {}): Record<string, string> {
  const at = pair.indexOf("=");
  if (at < 1) throw new InvalidArgumentError("Give it as NAME=VALUE.");
  return { ...earlier, [pair.slice(0, at)]: pair.slice(at + 1) };
}

async function save(context: Context, name: string, flags: ProfileFlags, verb: "add" | "set"): Promise<void> {
  const { catalog } = await context.host();
  const isNamed = (profile: Profile): boolean => profile.name === name.trim().toLowerCase();
  const earlier = (await catalog.call("profiles", {})).find(isNamed);
  if (earlier && verb === "add") {
    const advice = `Change it with "vibe profiles set ${earlier.name}".`;
    throw new VibeError("wrong_state", `There is a profile "${earlier.name}" already. ${advice}`);
  }
  const env = Object.entries({ ...earlier?.env, ...flags.env }).filter(([, value]) => value !== "");
  const all = await catalog.call("saveProfile", {
    name,
    agent: (flags.agent ?? earlier?.agent) || undefined,
    base_url: (flags.baseUrl ?? earlier?.base_url) || undefined,
    model: (flags.model ?? earlier?.model) || undefined,
    env: env.length > 0 ? Object.fromEntries(env) : undefined,
    key: await keyOf(flags, earlier),
  });
  const saved = all.find(isNamed);
  context.output(saved, () => [`Saved. Use it with: vibe run "TEXT" --profile ${saved?.name}`]);
}

async function keyOf(flags: ProfileFlags, earlier: Profile | undefined): Promise<Input<"saveProfile">["key"]> {
  const { keyEnv, keyCommand, storeKey } = flags;
  if (keyEnv) return { source: "env", name: keyEnv };
  if (keyCommand) return { source: "command", command: keyCommand };
  if (storeKey) return { source: "stored", value: await readSecret("Key (not shown): ") };
  return (keyEnv ?? keyCommand) === "" ? undefined : earlier?.key;
}

function profileTable(profiles: Profile[], chosen: string): string[] {
  const nameOf = (name: string): string => (name === chosen ? `${name} ${dim("(default)")}` : name);
  return table([
    ["NAME", "AGENT", "KEY", "MODEL", "BASE URL"].map(dim),
    [nameOf(DIRECT), "any", "the agent's own login", "", ""],
    ...profiles.map(({ name, agent = "any", key, model = "", base_url = "" }) => [
      nameOf(name),
      ...[agent, describeKey(key), model, base_url].map(printableLine),
    ]),
  ]);
}

function describeKey(key: Profile["key"]): string {
  if (!key) return "none";
  return key.source === "env" ? `$${key.name}` : { command: "from a command", stored: "stored" }[key.source];
}
