import type { Command } from "commander";
import { text } from "node:stream/consumers";
import { dataDirOf, userEnvironment } from "../../engine/system/environment.ts";

/** The process that a host leaves the user's `notify` command to. */
export function addNotify(program: Command): void {
  program
    .command("notify", { hidden: true })
    .argument("<command>")
    .action(async (command: string) => {
      const { noteNotifyResult, runNotifyCommand } = await import("../../engine/system/notify-command.ts");
      const env = userEnvironment(process.env);
      noteNotifyResult(dataDirOf(env), await runNotifyCommand(command, await text(process.stdin), env));
    });
}
