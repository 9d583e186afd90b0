import type { Command } from "commander";
import { text } from "node:stream/consumers";
import { dataDirOf, userEnvironment } from "../../engine/system/environment.ts";
import type { Context } from "../context.ts";

/** The process that a host leaves the user's `notify` command to. */
export function addNotify(program: Command, context: Context): void {
  program
    .command("notify", { hidden: true })
    .argument("<command>")
    .action(async (command: string) => {
      if (process.stdin.isTTY || context.insideRun)
        throw context.usageError(
          `This command is only for Vibe's own use. To be notified, set "notify" in your config`,
        );
      const { noteNotifyResult, runNotifyCommand } = await import("../../engine/system/notify-command.ts");
      const env = userEnvironment(process.env);
      noteNotifyResult(dataDirOf(env), await runNotifyCommand(command, await text(process.stdin), env));
    });
}
