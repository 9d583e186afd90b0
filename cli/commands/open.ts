import type { Command } from "commander";
import type { Context } from "../context.ts";
import { examples } from "../help.ts";
import { printableLine } from "../terminal/printable.ts";

export function addOpen(program: Command, context: Context): void {
  program
    .command("open")
    .summary("open the project in the desktop app")
    .description("Opens the project's window in the desktop app, and returns once it is up.")
    .addHelpText("after", examples({ "vibe open": "this project", "vibe open -C ../site": "another one" }))
    .action(async () => {
      const [{ root }, { launchApp }] = await Promise.all([context.project(), import("../desktop-app.ts")]);
      await launchApp({ folder: root, detached: true });
      context.output({ root }, () => [`Opened ${printableLine(root)} in the desktop app.`]);
    });
}
