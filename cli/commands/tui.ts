import type { Command } from "commander";
import { VibeError } from "../../engine/contract/errors.ts";
import type { Context } from "../context.ts";
import { examples } from "../help.ts";

export function addTui(program: Command, context: Context): void {
  program
    .command("tui")
    .summary("watch and steer every run, full screen")
    .description("Shows the project's runs full screen, live, with keys to start, approve and steer them.")
    .addHelpText("after", examples({ "vibe tui": "then press ? for the keys" }))
    .action(async () => {
      if (context.json) throw context.usageError('The terminal UI has no JSON output. Use "vibe list --json"');
      if (!process.stdin.isTTY || !process.stdout.isTTY || process.env.TERM === "dumb") {
        throw new VibeError(
          "invalid_input",
          '"vibe tui" needs an interactive terminal. In a script, use "vibe list" or "vibe events".',
        );
      }
      const { runTui } = await import("../tui/run-tui.ts");
      await runTui(context);
    });
}
