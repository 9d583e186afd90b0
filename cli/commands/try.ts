// The commands with which a person tries a change.
import type { Command } from "commander";
import { describeWorktreeCopy } from "../../engine/contract/runner-wording.ts";
import type { Seam } from "../../engine/contract/seam.ts";
import { describeDev, isUp, type DevServer } from "../../engine/contract/services.ts";
import { withoutTerminalCodes } from "../../engine/contract/wording.ts";
import type { Context } from "../context.ts";
import { EXIT } from "../exit-codes.ts";
import { examples, REF_HELP } from "../help.ts";
import { print, printJson, warn } from "../terminal/print.ts";
import { printable, printableLine } from "../terminal/printable.ts";
import { bold, dim } from "../terminal/style.ts";

export function addPath(program: Command, context: Context): void {
  program
    .command("path")
    .argument("<ref>", REF_HELP)
    .summary("print the path of a run's worktree")
    .description("Prints the path of a run's worktree. What you edit there becomes part of the change, and is checked.")
    .addHelpText(
      "after",
      examples({
        "vibe path 3a": "print it",
        'cd "$(vibe path 3a)"': "go there",
        'code "$(vibe path 3a)"': "open it in an editor",
      }),
    )
    .action(async (run: string) => {
      const seam = await context.seam();
      const found = await seam.call("path", { run });
      context.output(found, () => [found.path]);
      const remark = !context.json && describeWorktreeCopy(await seam.call("show", { run }));
      if (remark) warn(remark);
    });
}

export function addShell(program: Command, context: Context): void {
  program
    .command("shell")
    .argument("<ref>", REF_HELP)
    .summary("open your shell in a run's worktree")
    .description(
      "Opens your shell in a run's worktree, with the run's variables, and exits with its code. It ends when the run " +
        "does, and whatever was started in it ends with it.",
    )
    .addHelpText(
      "after",
      examples({ "vibe shell 3a": "try the change", "echo 'npm test' | vibe shell 3a": "run one command" }),
    )
    .action(async (run: string) => {
      const hosted = await context.project();
      // Ctrl-C is for the shell, which gets it from the terminal.
      context.signals.handle({ interrupt: () => {}, terminate: () => void context.close() });
      const { code } = await hosted.shellHere(run, context.insideRun, (shell, path) => {
        if (context.json) printJson({ ...shell, path });
        else if (context.interactive)
          print([dim(printableLine(`In the worktree of ${shell.run}. Type exit to leave.`))]);
      });
      process.exitCode = code ?? EXIT.failed;
    });
}

export function addDev(program: Command, context: Context): void {
  program
    .command("dev")
    .argument("<ref>", REF_HELP)
    .option("--restart", "stop it first, if it is up")
    .option("--stop", "stop it, whichever process has it")
    .summary("run the project's dev server on a run's change")
    .description(
      `Runs the config's "dev" command in a run's worktree, on the run's own port, and prints its output. It stays up ` +
        "through turns and gates, until Ctrl-C or the end of the run. If it is up already, this only shows it.",
    )
    .addHelpText(
      "after",
      examples({ "vibe dev 3a": "then open the address", "vibe dev 3a --json": 'the first line has its "url"' }),
    )
    .action(async (run: string, { restart, stop }: { restart?: boolean; stop?: boolean }) => {
      const [hosted, seam] = await Promise.all([context.project(), context.seam()]);
      if (stop) {
        const { id, dev } = await seam.call("stopDev", { run });
        return context.output(dev, () => [printableLine(dev ? describeDev(dev) : `${id} has no dev server.`)]);
      }
      const leave = new AbortController();
      context.signals.handle({ interrupt: () => leave.abort(), terminate: () => leave.abort() });
      const started = await seam.call("dev", { run, restart });
      const isOwn = hosted.hosts(started.service);
      const hint = isOwn ? "Ctrl-C stops it." : "Another Vibe process has it, so Ctrl-C leaves it up.";
      context.output(started, () => [`${bold(started.url)}  ${dim(printableLine(`${started.command}. ${hint}`))}`]);
      const ended = await followDev(context, seam, run, started, leave.signal);
      if (!ended && !isOwn) return;
      // A run's owner that doesn't answer must not keep the server up, and closing this host stops it too.
      const last = ended ?? (await seam.call("stopDev", { run }).catch(() => undefined))?.dev;
      if (last) context.output(last, () => [printableLine(describeDev(last))]);
      if (last?.state === "failed") process.exitCode = EXIT.failed;
    });
}

/** Prints the server's output, and with `--json` its changes of state. Gives its last, unless the signal aborts first. */
async function followDev(
  context: Context,
  seam: Seam,
  run: string,
  started: DevServer,
  signal: AbortSignal,
): Promise<DevServer | undefined> {
  const over = new AbortController();
  const until = AbortSignal.any([signal, over.signal]);
  async function showOutput(): Promise<void> {
    for await (const update of seam.watch({ run }, until)) {
      const text = withoutTerminalCodes(update.text);
      if (!context.json) process.stdout.write(printable(text));
      else if (text) printJson({ output: text });
    }
  }
  const showing = showOutput();
  const { id } = await seam.call("show", { run });
  let dev = started;
  for await (const { runs } of seam.feed(until)) {
    const now = runs.find((other) => other.id === id)?.dev ?? dev;
    const isReplaced = now.service !== started.service;
    if (isReplaced || !isUp(now)) {
      dev = isReplaced ? { ...dev, state: "stopped", reason: "was started again elsewhere" } : now;
      break;
    }
    if (context.json && now.state !== dev.state) printJson(now);
    dev = now;
  }
  over.abort();
  await showing;
  return isUp(dev) ? undefined : dev;
}
