import { Option, type Command } from "commander";
import { ENTRY_MARK } from "../../engine/contract/integration.ts";
import type { Context } from "../context.ts";
import { examples } from "../help.ts";
import { warn } from "../terminal/print.ts";

export function addMcp(program: Command, context: Context): void {
  program
    .command("mcp")
    .addOption(new Option(ENTRY_MARK).hideHelp())
    .summary("serve the project's runs to an agent, over MCP")
    .description(
      "An MCP server on stdin and stdout, for an agent to start. The agent can list runs, read a run's brief and " +
        "diff, add a draft, and use its own run's dev server. It can't start a run or approve anything.",
    )
    .addHelpText(
      "after",
      examples({
        "vibe mcp": "as the command in an MCP client's config",
        "vibe integrate add claude": "have Vibe write that config",
      }),
    )
    .action(async () => {
      if (process.stdin.isTTY) warn('Waiting for an MCP client on stdin. To set an agent up, see "vibe integrate".');
      const { serveMcp } = await import("../../engine/mcp/stdio.ts");
      await serveMcp(async () => (await context.project()).seam("mcp", true), process.env.VIBE_RUN, {
        input: process.stdin,
        output: process.stdout,
        onError: (error) => warn(error.message),
      });
    });
}
