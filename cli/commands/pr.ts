import type { Command } from "commander";
import { describeUnpushed } from "../../engine/contract/forms.ts";
import { isWorking, type Run } from "../../engine/contract/run.ts";
import type { Context } from "../context.ts";
import { EXIT_BY_STATUS } from "../exit-codes.ts";
import { drive } from "../follow/drive.ts";
import { examples, REF_HELP } from "../help.ts";
import { print, printJson } from "../terminal/print.ts";
import { printableLines } from "../terminal/printable.ts";
import { standing } from "../views/status.ts";

interface PrFlags {
  title?: string;
  remote?: string;
  branch?: string;
  draft?: boolean;
  commitMessage?: string;
  dryRun?: boolean;
}

export function addPr(program: Command, context: Context): void {
  program
    .command("pr")
    .argument("<ref>", REF_HELP)
    .option("--title <text>", "the pull request's title, in place of the run's")
    .option("--remote <name>", "where to push, if not where the base branch is pushed")
    .option("--branch <name>", "the branch's name on the remote")
    .option("--draft", "open it as a draft")
    .option("--no-draft", "don't, though the last try was one")
    .option("--commit-message <text>", "the message of the commit that is pushed")
    .option("--dry-run", "only say where it would go, and which of your own commits would go along")
    .summary("open a pull request in place of a merge")
    .description(
      "Approves a checked change, pushes it as one commit, and opens a pull request with your gh. Its text has " +
        "the task, the plan and the check results.",
    )
    .addHelpText("after", examples({ "vibe pr 3a --draft": "prints the pull request's address" }))
    .action(async (ref: string, { commitMessage, dryRun, ...flags }: PrFlags) => {
      const hosted = await context.project();
      const seam = hosted.seam("cli", context.insideRun);
      if (dryRun) {
        const preview = await seam.call("prPreview", { run: ref, remote: flags.remote });
        const fine = preview.remote
          ? `Only the run's change goes to ${preview.remote}.`
          : "Name a remote with --remote.";
        return context.output(preview, () => printableLines(describeUnpushed(preview) ?? fine));
      }
      const run = await seam.call("show", { run: ref });
      if (run.pull_request) return context.output(run, () => standing(run, context));
      const approval = run.approvals.find(({ kind }) => kind === "merge")?.id;
      let elsewhere: Run | undefined;
      const onApplied = (after: Run): void => {
        if (!hosted.owns(after.id) && isWorking(after)) elsewhere = after;
      };
      await drive(context, "pr", { run: run.id, approval, commit_message: commitMessage, ...flags }, { onApplied });
      if (elsewhere) await awaitOutcome(context, elsewhere);
    });
}

/** The address is what the user came for, so this stays for it even though another process does the work. */
async function awaitOutcome(context: Context, start: Run): Promise<void> {
  const [seam, { applyEvent }] = await Promise.all([context.seam(), import("../../engine/contract/fold.ts")]);
  let run = start;
  for await (const envelopes of seam.subscribe(run.id, run.seq, new AbortController().signal)) {
    if (context.json) for (const envelope of envelopes) printJson(envelope);
    run = envelopes.reduce(applyEvent, run);
    if (!isWorking(run)) break;
  }
  if (!context.json) print(standing(run, context));
  process.exitCode = EXIT_BY_STATUS[run.status];
}
