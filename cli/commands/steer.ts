import { Option, type Command } from "commander";
import type { Context } from "../context.ts";
import { drive } from "../follow/drive.ts";
import { examples, REF_HELP } from "../help.ts";
import { FILE_HELP, readText } from "../text-input.ts";
import { standing } from "../views/status.ts";
import { detach, DETACH_HELP, resumeAll } from "./background.ts";
import { leaveWatched } from "../follow/watch.ts";

export function addSend(program: Command, context: Context): void {
  program
    .command("send")
    .argument("<ref>", REF_HELP)
    .argument("[text...]", "what to tell the agent")
    .option("--file <file>", FILE_HELP)
    .option("--now", "reach the agent inside its turn, or else stop the turn for it")
    .summary("send the agent a follow-up")
    .description(
      "Queues a follow-up for the agent's next turn. If no other process drives the run, this one carries it on to " +
        "its next gate.",
    )
    .addHelpText("after", examples({ 'vibe send 3a "Update the README too"': "also resumes a stopped run" }))
    .action(async (run: string, words: string[], { file, now }: { file?: string; now?: boolean }) => {
      const text = await readText(words, file);
      await drive(
        context,
        "send",
        { run, text, now },
        { confirmation: now ? "The follow-up is on its way to the agent." : "The follow-up is queued for the agent." },
      );
    });
}

export function addStop(program: Command, context: Context): void {
  program
    .command("stop")
    .argument("<ref>", REF_HELP)
    .summary("stop the agent's turn, and keep its conversation")
    .description("Stops the agent's turn and pauses the run. The agent is not told to finish what it was doing.")
    .addHelpText("after", examples({ "vibe stop 3a": 'then tell it what to do instead, with "vibe send"' }))
    .action(async (ref: string) => {
      const run = await (await context.seam()).call("stop", { run: ref });
      context.output(run, () => standing(run, context));
    });
}

export function addCancel(program: Command, context: Context): void {
  program
    .command("cancel")
    .argument("<ref>", REF_HELP)
    .option("--force", "kill the process that drives the run if it doesn't answer")
    .summary("stop a run, and keep its work")
    .description("Stops a run's agent and commands. Its worktree stays, and it can be resumed.")
    .addHelpText("after", examples({ "vibe cancel 3a": "works on a run that any interface started" }))
    .action(async (ref: string, { force }: { force?: boolean }) => {
      const run = await (await context.seam()).call("cancel", { run: ref, force });
      context.output(run, () => standing(run, context));
    });
}

interface ResumeFlags {
  all?: boolean;
  agent?: string;
  profile?: string;
  model?: string;
  detach?: boolean;
}

export function addResume(program: Command, context: Context): void {
  program
    .command("resume")
    .argument("[ref]", REF_HELP)
    .addOption(
      new Option("--all", "every run that is interrupted, in the background").conflicts(["agent", "profile", "model"]),
    )
    .option("--agent <id>", "hand the run to another agent, which is briefed from the log")
    .option("--profile <name>", "go on with another profile")
    .option("--model <id>", "go on with another model")
    .option("--detach", DETACH_HELP)
    .summary("carry on a stopped run")
    .description("Carries a paused, interrupted, failed or cancelled run on to its next gate.")
    .addHelpText(
      "after",
      examples({
        "vibe resume 3a": "go on from where it stopped",
        "vibe resume 3a --agent claude": "change agents",
        "vibe resume --all": "after a restart",
      }),
    )
    .action((run: string | undefined, { all, detach: inBackground, agent, profile, model }: ResumeFlags) => {
      if (all && run === undefined) return resumeAll(context);
      if (all || run === undefined) throw context.usageError("Name one run, or give --all");
      return (inBackground ? detach : drive)(context, "resume", { run, agent, profile, model });
    });
}

export function addDiscard(program: Command, context: Context): void {
  program
    .command("discard")
    .argument("<ref>", REF_HELP)
    .summary("end a run without merging it")
    .description("Ends a run and removes its worktree. Its commits and uncommitted edits are kept under refs/vibe/.")
    .addHelpText("after", examples({ "vibe discard 3a": "prints the ref that keeps the work" }))
    .action(async (ref: string) => {
      const hosted = await context.project();
      const run = await hosted.seam("cli", context.insideRun).call("discard", { run: ref });
      await hosted.released(run.id);
      await leaveWatched(context, [run]);
      context.output(run, () => standing(run, context));
    });
}
