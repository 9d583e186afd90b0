import type { Command } from "commander";
import type { Context } from "../context.ts";
import { drive } from "../follow/drive.ts";
import { examples, REF_HELP } from "../help.ts";

export function addCheck(program: Command, context: Context): void {
  program
    .command("check")
    .argument("<ref>", REF_HELP)
    .option("--setup", "run its setup again first")
    .option("--waive", "run nothing again, and let it go on to its merge gate though its checks fail")
    .summary("run a change's checks again")
    .description(
      "Runs the checks of a stopped run, or of one at its merge gate, with your edits in its worktree. The agent gets " +
        "no turn: the run comes to its merge gate, or pauses at a failure.",
    )
    .addHelpText(
      "after",
      examples({
        "vibe check 3a": "after a fix by hand, or a flaky test",
        "vibe check 3a --waive": "to open a pull request all the same",
      }),
    )
    .action(async (run: string, { setup, waive }: { setup?: boolean; waive?: boolean }) => {
      if (setup && waive) throw context.usageError("Give --setup or --waive, and not both");
      await (waive ? drive(context, "waive", { run }) : drive(context, "check", { run, setup }));
    });
}
