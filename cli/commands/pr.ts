import { Option, type Command } from "commander";
import { describeRoute, describeUnpushed, proposedPullRequest } from "../../engine/contract/forms.ts";
import type { Input } from "../../engine/contract/operations.ts";
import { isClosed } from "../../engine/contract/parts/published.ts";
import { hasEnded, isWorking, type Run } from "../../engine/contract/run.ts";
import type { Context } from "../context.ts";
import { editText } from "../edit-text.ts";
import { EXIT_BY_STATUS } from "../exit-codes.ts";
import { drive } from "../follow/drive.ts";
import { examples, REF_HELP } from "../help.ts";
import { print, printJson } from "../terminal/print.ts";
import { printableLines } from "../terminal/printable.ts";
import { readText } from "../text-input.ts";
import { standing } from "../views/status.ts";

interface PrFlags {
  title?: string;
  body?: string;
  bodyFile?: string;
  edit?: boolean;
  remote?: string;
  into?: string;
  branch?: string;
  draft?: boolean;
  follow?: boolean;
  commitMessage?: string;
  dryRun?: boolean;
}

export function addPr(program: Command, context: Context): void {
  program
    .command("pr")
    .argument("<ref>", REF_HELP)
    .option("--follow", "keep the run open until the pull request ends, and fix what CI and reviews find")
    .option("--no-follow", "end the run, and leave the pull request open")
    .option("--title <text>", "the pull request's title, in place of the commit's subject")
    .addOption(new Option("--body <text>", "its text, in place of the one that Vibe writes").conflicts("bodyFile"))
    .option("--body-file <file>", "the same from a file, or from stdin with -")
    .option("--edit", "edit the title and the text in your editor first")
    .option("--remote <name>", "where to push, if not where the base branch is pushed")
    .option("--into <name>", "the remote whose repository gets the request; upstream, if there is one")
    .option("--branch <name>", "the branch's name on the remote")
    .option("--draft", "open it as a draft")
    .option("--no-draft", "don't, though the last try was one")
    .option("--commit-message <text>", "the message of the commit that is pushed")
    .option("--dry-run", "only print where it would go, its text, and which of your own commits would go along")
    .summary("open a pull request in place of a merge, or update it")
    .description(
      "Approves a checked change, pushes it as one commit, and opens a pull request on GitHub, Gitea or Forgejo. " +
        "If the run already has one, what is new is pushed to that.",
    )
    .addHelpText(
      "after",
      examples({
        "vibe pr 3a --draft": "prints the pull request's address, and ends the run",
        "vibe pr 3a --follow": "the run waits for CI and reviews, with exit code 3",
      }),
    )
    .action(async (ref: string, { commitMessage, dryRun, bodyFile, edit, ...flags }: PrFlags) => {
      const seam = await context.seam();
      const run = await seam.call("show", { run: ref });
      const place = { run: run.id, remote: flags.remote, into: flags.into, commit_message: commitMessage };
      const body = bodyFile === undefined ? flags.body : await readText([], bodyFile);
      const title = flags.title ?? proposedPullRequest(run, commitMessage).title;
      if (dryRun) {
        const preview = await seam.call("prPreview", place);
        const unpushed =
          describeUnpushed(preview) ?? (preview.remote && `Only the run's change goes to ${preview.remote}.`);
        const parts = [describeRoute(preview), unpushed, `\n${title}\n\n${body ?? preview.body}`];
        return context.output(preview, () => printableLines(parts.filter(Boolean).join("\n")));
      }
      if (run.pull_request && (hasEnded(run) || (run.status === "done" && !flags.follow)))
        return context.output(run, () => standing(run, context));
      const approval = run.approvals.find(({ kind }) => kind === "merge")?.id;
      const input = { ...flags, ...place, approval, body };
      if (!edit) return request(context, input);
      if (run.pull_request && !isClosed(run))
        throw context.usageError("The pull request is open. Edit it on the forge, or replace its text with --body");
      const text = `${title}\n\n${body ?? (await seam.call("prPreview", place)).body}`;
      await editText("pull-request", text, (edited) => {
        const [first = "", ...rest] = edited.trim().split(/\r?\n/);
        return request(context, { ...input, title: first, body: rest.join("\n").trim() });
      });
    });
}

async function request(context: Context, input: Input<"pr">): Promise<void> {
  const hosted = await context.project();
  let elsewhere: Run | undefined;
  const onApplied = (after: Run): void => {
    if (!hosted.owns(after.id) && isWorking(after)) elsewhere = after;
  };
  await drive(context, "pr", input, { onApplied, saysMore: true });
  if (elsewhere) await awaitOutcome(context, elsewhere);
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
