import { Option, type Command } from "commander";
import { VibeError } from "../../engine/contract/errors.ts";
import { IntegrationScope, type Integration, type IntegrationPart } from "../../engine/contract/integration.ts";
import type { Caller, integrationHandlers } from "../../engine/host/integration-handlers.ts";
import type { Context } from "../context.ts";
import { examples } from "../help.ts";
import { printableLine } from "../terminal/printable.ts";
import { dim } from "../terminal/style.ts";
import { table } from "../terminal/table.ts";

const STATE_NAMES: Record<IntegrationPart["state"], string> = {
  absent: "not added",
  added: "added",
  users_own: "your own, left alone",
  unreadable: "unreadable",
};

interface Flags {
  scope: IntegrationScope;
}

export function addIntegrate(program: Command, context: Context): void {
  const integrate = program
    .command("integrate")
    .summary("give an agent's own CLI Vibe's MCP server and skill")
    .description(
      "Writes Vibe's MCP server and a short skill into an agent's own config, or takes them out again. The rest of " +
        "each file stays byte for byte. Agents that Vibe runs have the server without this.",
    )
    .addHelpText(
      "after",
      examples({
        "vibe integrate add claude": "in every project",
        "vibe integrate add codex --scope project": "in this one",
        "vibe integrate status": "see what each agent has",
      }),
    );

  const changes = [
    ["add", "addIntegration", "write the MCP server and the skill into an agent's config"],
    ["remove", "removeIntegration", "take them out, and restore the files"],
  ] as const;
  for (const [verb, operation, description] of changes) {
    integrate
      .command(verb)
      .description(description)
      .argument("<agent>", "an agent's id")
      .addOption(scopeOption().default("global"))
      .action(async (agent: string, { scope }: Flags) => {
        const [handlers, caller] = await engineFor(context, scope);
        const integration = handlers[operation](caller, { agent, scope });
        context.output(integration, () => statusLines([integration], [scope]));
      });
  }

  integrate
    .command("status")
    .description("show what an agent's config has")
    .argument("[agent]", "an agent's id; by default, all")
    .addOption(scopeOption())
    .action(async (agent: string | undefined, { scope }: Partial<Flags>) => {
      const [handlers, caller] = await engineFor(context, scope);
      const integrations = handlers.integrations(caller, { agent });
      context.output(agent ? integrations[0] : integrations, () =>
        statusLines(integrations, scope ? [scope] : IntegrationScope.options),
      );
    });

  integrate
    .command("path")
    .description("put the vibe command on PATH, by a link in ~/.local/bin")
    .action(async () => {
      const [handlers, caller] = await engineFor(context, "global");
      const status = handlers.linkCommand(caller);
      context.output(status, () => [printableLine(status.advice ?? "vibe is on your PATH.")]);
    });
}

function scopeOption(): Option {
  return new Option("--scope <scope>", "your own config, or this project's").choices(IntegrationScope.options);
}

/** Only the project scope needs a project, so the handlers are called without a project's seam. */
async function engineFor(
  context: Context,
  scope: IntegrationScope | undefined,
): Promise<[typeof integrationHandlers, Caller]> {
  const engine = await import("../../engine/host/integration-handlers.ts");
  const { env, dataDir, programs } = await context.host();
  const hosted = await context.project().catch((error: unknown) => {
    if (scope === "project" || VibeError.from(error).code !== "not_a_repository") throw error;
  });
  return [engine.integrationHandlers, { project: { env, dataDir, programs, root: hosted?.root } }];
}

function statusLines(integrations: Integration[], scopes: readonly IntegrationScope[]): string[] {
  const rows = integrations.flatMap((integration) =>
    scopes.flatMap((scope) =>
      Object.entries({ "MCP server": integration[scope].mcp, skill: integration[scope].skill }).flatMap(
        ([name, part]) =>
          part
            ? [[integration.agent, scope, name, STATE_NAMES[part.state], dim(printableLine(part.problem ?? part.file))]]
            : [],
      ),
    ),
  );
  return rows.length > 0 ? table(rows) : ["Vibe doesn't know where this agent keeps its MCP config."];
}
