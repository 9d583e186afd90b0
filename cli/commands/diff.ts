import { Option, type Command } from "commander";
import type { Context } from "../context.ts";
import { examples, REF_HELP } from "../help.ts";
import { print } from "../terminal/print.ts";
import { fileLines, patchLines } from "../views/changes.ts";

export function addDiff(program: Command, context: Context): void {
  program
    .command("diff")
    .argument("<ref>", REF_HELP)
    .option("--stat", "list the files instead")
    .option("--since-review", "only what changed since you last approved or rejected it")
    .addOption(new Option("--since-push", "only what its pull request lacks").conflicts("sinceReview"))
    .summary("print a run's change as a patch")
    .description('Prints what a run changes. Piped, it is a patch that "git apply" takes.')
    .addHelpText(
      "after",
      examples({ "vibe diff 3a": "read it", "vibe diff 3a | git apply": "copy the change into your checkout" }),
    )
    .action(
      async (
        run: string,
        { stat, sinceReview, sincePush }: Partial<Record<"stat" | "sinceReview" | "sincePush", boolean>>,
      ) => {
        const seam = await context.seam();
        const range = { run, since: sinceReview ? "review" : sincePush ? "push" : "base" } as const;
        if (context.json || stat) {
          const diff = await seam.call("diff", range);
          return context.output(diff, () => fileLines(diff.files));
        }
        const patch = Buffer.from((await seam.call("patch", range)).base64, "base64");
        if (process.stdout.isTTY) print(patch.length > 0 ? patchLines(patch.toString()) : ["No changes."]);
        else process.stdout.write(patch);
      },
    );
}
