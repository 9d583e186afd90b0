import type { Command } from "commander";
import { once } from "node:events";
import { VibeError } from "../../engine/contract/errors.ts";
import type { Launch } from "../../engine/contract/terminal-operations.ts";
import type { LaunchEnd } from "../../engine/host/launch.ts";
import type { Context } from "../context.ts";
import { EXIT } from "../exit-codes.ts";
import { drive } from "../follow/drive.ts";
import { examples } from "../help.ts";
import { print, warn } from "../terminal/print.ts";
import { printableLine } from "../terminal/printable.ts";
import { dim } from "../terminal/style.ts";
import { table } from "../terminal/table.ts";
import { suggestions } from "../views/status.ts";

interface LaunchFlags {
  run?: string;
  profile?: string;
  signIn?: boolean;
  here?: boolean;
  dryRun?: boolean;
}

export function addLaunch(program: Command, context: Context): void {
  program
    .command("launch")
    .argument("[id]", "the agent; without one, the run's or the project's")
    .option("--run <ref>", "continue this run's conversation, in its worktree")
    .option("--profile <name>", "whose key and address the agent uses; direct is its own login")
    .option("--sign-in", "open the agent's own sign-in; with --run, the run resumes afterwards")
    .option("--here", "use this terminal, and open no other")
    .option("--dry-run", "print what would be started, with keys hidden")
    .summary("open an agent's own CLI in a terminal")
    .description(
      "Opens an agent's own CLI in your terminal. With --run, Vibe stops the run's agent and pauses the run. When " +
        'you exit the CLI, or take the run back with "vibe resume", the edits are checkpointed and checked.',
    )
    .addHelpText(
      "after",
      examples({
        "vibe launch claude": "in the project",
        "vibe launch --run 3a --here": "take over a run in this terminal",
      }),
    )
    .action(async (agent: string | undefined, { run, profile, signIn, here, dryRun }: LaunchFlags) => {
      const seam = await context.seam();
      const launched = await seam.call("launch", { agent, run, profile, sign_in: signIn, here, dry_run: dryRun });
      for (const warning of launched.warnings) warn(warning);
      if (dryRun) return context.output(launched, () => planLines(launched));
      if (run && !signIn && !launched.continues)
        warn(`${launched.agent} starts a new conversation, so tell it the task.`);
      if (launched.launcher === null) {
        const steps = run && !signIn ? suggestions({ [`resume ${run}`]: "take the run back" }, context) : [];
        return context.output(launched, () => [
          printableLine(`Opened ${launched.agent} in ${launched.terminal}, in ${launched.cwd}`),
          ...steps,
        ]);
      }
      await runHere(context, launched.launcher, async () => {
        const { id, reason_code } = run ? await seam.call("show", { run }) : { id: "", reason_code: null };
        if (reason_code === (signIn ? "sign_in" : "in_terminal")) await drive(context, "resume", { run: id });
      });
    });
}

/** What a terminal that Vibe opens is told to run. */
export function addLauncher(program: Command, context: Context): void {
  program
    .command("launcher", { hidden: true })
    .argument("<folder>")
    .action(async (folder: string) => {
      const { code, calledOff } = await runHere(context, folder).catch((error: unknown) => {
        warn(VibeError.from(error).message);
        return { code: null, calledOff: false };
      });
      if (code === 0 || calledOff || !process.stdin.isTTY || process.exitCode === EXIT.cancelled) return;
      // The window would close, and take the reason with it.
      print([dim("Press Enter to close.")]);
      await new Promise<unknown>((close) => {
        context.signals.handle({ interrupt: () => close(null), terminate: () => close(null) });
        once(process.stdin, "data").then(close, close);
        process.stdin.on("end", close);
      });
    });
}

export async function runHere(context: Context, folder: string, carryOn?: () => Promise<void>): Promise<LaunchEnd> {
  const { runLauncher } = await import("../../engine/host/launch.ts");
  const hangUp = new AbortController();
  // Ctrl-C is for the agent, which gets it from the terminal.
  context.signals.handle({ interrupt: () => {}, terminate: () => hangUp.abort() });
  const end = await runLauncher(folder, hangUp.signal, carryOn);
  if (end.failure) throw new VibeError("agent_failed", `The agent could not be started. ${end.failure}`);
  if (end.calledOff) warn("Vibe took the run back.");
  if (hangUp.signal.aborted) process.exitCode = EXIT.cancelled;
  process.exitCode ??= end.code === 0 ? EXIT.done : EXIT.failed;
  return end;
}

function planLines({ command, args, cwd, env, terminal }: Launch): string[] {
  const words = [command, ...args].map((word) => (/^[\w@%+=:,./-]+$/.test(word) ? word : JSON.stringify(word)));
  const variables = Object.entries(env).map(([name, value], index) => [index ? "" : "Adds", `${name}=${value}`]);
  const rows = [["Terminal", terminal ?? "none opened"], ["Folder", cwd], ["Command", words.join(" ")], ...variables];
  return table(rows.map(([label = "", value = ""]) => [dim(label), printableLine(value)]));
}
