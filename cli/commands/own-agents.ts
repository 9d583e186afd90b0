// The subcommands of `vibe agents` that ask an agent about itself.
import type { Command } from "commander";
import { createInterface } from "node:readline/promises";
import type { AgentStatus } from "../../engine/contract/agents.ts";
import { describeOffer, type SignInMethod } from "../../engine/contract/offers.ts";
import type { Context } from "../context.ts";
import { EXIT } from "../exit-codes.ts";
import { examples } from "../help.ts";
import { print } from "../terminal/print.ts";
import { printableLine } from "../terminal/printable.ts";
import { bold, dim, mark, yellow } from "../terminal/style.ts";
import { table } from "../terminal/table.ts";

export const ID_HELP = 'an id or alias from "vibe agents"';

export function addOwnAgents(agents: Command, context: Context): void {
  agents
    .command("show")
    .argument("<id>", ID_HELP)
    .option("--profile <name>", "ask with a profile")
    .summary("ask an agent what it offers")
    .description("Starts the agent, and prints its options, commands and ways to sign in. Nothing is sent to a model.")
    .addHelpText("after", examples({ "vibe agents show claude": "what --effort and --option take" }))
    .action(async (agent: string, { profile }: { profile?: string }) => {
      const status = await (await context.catalog()).call("tryAgent", { agent, profile });
      context.output(status, () => offerLines(status));
    });

  agents
    .command("add")
    .argument("<name>", "what to call it")
    .argument("<command...>", "the command that speaks ACP, after --")
    .summary("add any ACP agent by its command")
    .description("Tries the command, and adds it to your agents.json if it speaks ACP. Nothing is sent to a model.")
    .addHelpText("after", examples({ "vibe agents add goose -- goose acp": "then use it with --agent goose" }))
    .action(async (name: string, words: string[]) => {
      const status = await (await context.catalog()).call("addAgent", { name, command: words });
      context.output(status, () => [`${mark(true)} Added, as ${printableLine(status.id)}.`, "", ...offerLines(status)]);
    });

  agents
    .command("remove")
    .argument("<id>", ID_HELP)
    .summary("remove an agent that you added")
    .description("Takes the agent out of your agents.json. Its program stays.")
    .addHelpText("after", examples({ "vibe agents remove goose": "its runs are kept" }))
    .action(async (agent: string) => {
      context.output(await (await context.catalog()).call("removeAgent", { agent }), () => [`${mark(true)} Removed.`]);
    });

  agents
    .command("sign-in")
    .argument("<id>", ID_HELP)
    .argument("[method]", "one of those that the agent offers; without it, you are asked")
    .summary("sign in by a method that the agent offers")
    .description("Signs in as the agent says over ACP: it may use this terminal, open a browser, or read a variable.")
    .addHelpText("after", examples({ "vibe agents sign-in codex api-key": "Codex stores the key in OPENAI_API_KEY" }))
    .action((agent: string, method: string | undefined) => signIn(context, agent, method));
}

async function signIn(context: Context, agent: string, named: string | undefined): Promise<void> {
  const [host, catalog] = await Promise.all([context.host(), context.catalog()]);
  const { method, plan } = await host.catalog.wayToSignIn(
    agent,
    process.cwd(),
    async (methods) => named ?? (context.interactive && methods.length > 1 ? choose(methods) : undefined),
  );
  if (!plan) {
    const status = await catalog.call("signIn", { agent, method });
    return context.output(status, () => [`${mark(true)} ${printableLine(`Signed in to ${status.name}.`)}`]);
  }
  const { Program } = await import("../../engine/system/program.ts");
  // Ctrl-C is for the agent, which gets it from the terminal.
  context.signals.handle({ interrupt: () => {}, terminate: () => {} });
  const { code } = await new Program(plan, { stdio: "inherit", windowsHide: false }).exited;
  process.exitCode = code === 0 ? EXIT.done : EXIT.failed;
}

async function choose(methods: SignInMethod[]): Promise<string | undefined> {
  print(
    table(
      methods.map(({ name, description = "" }, index) => [
        String(index + 1),
        printableLine(name),
        dim(printableLine(description)),
      ]),
    ),
  );
  const input = createInterface({ input: process.stdin, output: process.stdout });
  const typed = (await input.question("Sign in with: ").finally(() => input.close())).trim();
  return methods[Number(typed) - 1]?.id ?? typed;
}

function offerLines({ name, models, offer, limitations }: AgentStatus): string[] {
  const rows = [
    ["Models", models.map(({ id }) => id).join(", ") || "No choice"],
    ...(offer ? describeOffer(offer) : []),
    ["Sign-in", offer?.sign_in.map(({ id }) => id).join(", ") || "None"],
  ];
  return [
    bold(printableLine(name)),
    ...table(rows.map(([subject = "", text = ""]) => [dim(printableLine(subject)), printableLine(text)])),
    ...limitations.map(({ message }) => yellow(printableLine(message))),
  ];
}
