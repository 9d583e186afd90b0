import { CommanderError } from "commander";
import { VibeError } from "../engine/contract/errors.ts";
import { saveCodeCache } from "../engine/system/code-cache.ts";
import { commandIn } from "./command-name.ts";
import { Context } from "./context.ts";
import { EXIT } from "./exit-codes.ts";
import { createProgram } from "./program.ts";
import { printJson, warn } from "./terminal/print.ts";

// The packaged app runs the CLI with this set. It would turn any Electron program that the CLI starts into plain Node.
delete process.env.ELECTRON_RUN_AS_NODE;

const args = process.argv.slice(2);
const context = new Context(args);

function report(cause: unknown): void {
  const error = VibeError.from(cause);
  const message = context.withRemedy(error);
  if (context.json) printJson({ error: { ...error.toJSON(), message } });
  else warn(message);
  process.exitCode = error.code === "invalid_input" ? EXIT.usage : EXIT.failed;
}

/** Commander has printed the help in these cases. For any other, its message is left to `report`. */
const SHOWED_HELP = ["commander.help", "commander.helpDisplayed", "commander.version"];

async function runCommand(): Promise<void> {
  try {
    const program = await createProgram(context, commandIn(args));
    await program.parseAsync(args, { from: "user" });
  } catch (error) {
    if (!(error instanceof CommanderError)) throw error;
    process.exitCode = error.exitCode === 0 ? EXIT.done : EXIT.usage;
    if (!SHOWED_HELP.includes(error.code)) throw context.usageError(error.message);
  }
}

async function main(): Promise<void> {
  const crashed = new Promise<never>((_resolve, reject) => process.on("uncaughtException", reject));
  await Promise.race([runCommand(), context.signals.abandoned, crashed]).catch(report);
  await context.close().catch(report);
  // A mistyped command gets no cache of its own.
  if (context.command === commandIn(args)) saveCodeCache();
  // An abandoned command may still be waiting for something, so the process can't be left to end by itself.
  process.stdout.write("", () => process.exit());
}

void main();
