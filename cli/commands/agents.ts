import type { Command } from "commander";
import type { AgentStatus } from "../../engine/contract/agents.ts";
import type { AgentCatalog } from "../../engine/host/agent-catalog.ts";
import type { Context } from "../context.ts";
import { examples } from "../help.ts";
import { printableLine } from "../terminal/printable.ts";
import { dim, green, mark, yellow } from "../terminal/style.ts";
import { table } from "../terminal/table.ts";
import { addOwnAgents, ID_HELP } from "./own-agents.ts";

export function addAgents(program: Command, context: Context): void {
  const agents = program
    .command("agents")
    .summary("list, install or add agents, and sign in")
    .description("Lists the agents that Vibe knows, and where each is installed. One that is on your PATH is used.")
    .addHelpText("after", examples({ "vibe agents": "a table", "vibe agents install codex": "install one for Vibe" }))
    .action(async () => {
      const all = await (await context.host()).catalog.call("agents", {});
      context.output(all, () => [
        ...table([["ID", "NAME", "STATUS", "WHERE"].map(dim), ...all.map(rowOf)]),
        ...limitationLines(all),
      ]);
    });

  agents
    .command("install")
    .argument("<id>", ID_HELP)
    .summary("install an agent's pinned npm package")
    .description("Installs the pinned version in Vibe's data folder, with your npm. Ctrl-C is safe.")
    .addHelpText("after", examples({ "vibe agents install claude": "does nothing if it is there already" }))
    .action(async (agent: string) => {
      const { catalog } = await context.host();
      const installing = catalog.call("installAgent", { agent });
      const [status, hadToWait] = await Promise.all([installing, !context.json && showProgress(catalog, agent)]);
      const { name, path } = status;
      context.output(status, () => [
        `${mark(true)} ${printableLine(`${name} is ${hadToWait ? "now" : "already"} installed: ${path}`)}`,
      ]);
    });

  agents
    .command("models")
    .argument("<id>", ID_HELP)
    .option("--profile <name>", "ask with a profile")
    .summary("ask an agent which models it offers")
    .description("Starts the agent, and lists what --model takes. Nothing is sent to a model.")
    .addHelpText("after", examples({ "vibe agents models claude": "ids and names" }))
    .action(async (agent: string, { profile }: { profile?: string }) => {
      const models = await (await context.host()).catalog.call("models", { agent, profile });
      const rows = models.map(({ id, name }) => [id, name].map(printableLine));
      context.output(models, () => (rows.length > 0 ? table(rows) : ["This agent offers no choice of model."]));
    });

  addOwnAgents(agents, context);
}

function rowOf({ id, name, path, source, scripted, command, package: pinned }: AgentStatus): string[] {
  const start = [id, printableLine(name)];
  if (path === null) {
    const remedy = pinned ? `vibe agents install ${id}` : `put ${printableLine(command)} on your PATH`;
    return [...start, dim("not installed"), dim(remedy)];
  }
  if (scripted && source === "vibe") return [...start, green("built in"), ""];
  return [...start, green(source === "vibe" ? "installed by Vibe" : "installed"), printableLine(path)];
}

function limitationLines(agents: AgentStatus[]): string[] {
  const lines = agents.flatMap(({ installed, limitations }) =>
    limitations.map(({ message }) => (installed ? yellow : dim)(printableLine(message))),
  );
  return lines.length > 0 ? ["", ...lines] : [];
}

/** Resolves when the install has ended, to whether there was one. */
async function showProgress(catalog: AgentCatalog, agent: string): Promise<boolean> {
  let progress = await catalog.call("installProgress", { agent });
  if (!progress) return false;
  const { Screen } = await import("../terminal/screen.ts");
  const { name, package: pinned } = catalog.find(agent);
  const screen = new Screen(() => progress?.message ?? "");
  if (pinned) screen.lines([printableLine(`Installing ${name}: ${pinned.name} ${pinned.version}`)]);
  while (progress) progress = await catalog.call("installProgress", { agent, after: progress.step });
  screen.close();
  return true;
}
