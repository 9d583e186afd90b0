import { Option, type Command } from "commander";
import { refuseAgent } from "../../engine/contract/access.ts";
import { parseInput } from "../../engine/contract/errors.ts";
import { runnerOperations, type RunnerInfo, type RunnerTest } from "../../engine/contract/runner-operations.ts";
import { describeRunner, SANDBOX_OFFER } from "../../engine/contract/runner-wording.ts";
import { LOCAL } from "../../engine/contract/runners.ts";
import type { Permissions } from "../../engine/contract/settings.ts";
import type { Context } from "../context.ts";
import { EXIT } from "../exit-codes.ts";
import { examples } from "../help.ts";
import { warn } from "../terminal/print.ts";
import { printableLine, printableLines } from "../terminal/printable.ts";
import { bold, dim, indent } from "../terminal/style.ts";
import { verdictSign } from "./doctor.ts";

export function addRunners(program: Command, context: Context): void {
  program
    .command("runners")
    .argument("[name]", "only this runner")
    .option("--no-test", "only list them, and connect to none")
    .summary("list where runs can work, and test each")
    .description(
      "Lists the runners, tries each in a folder or pod that is then removed, and names what it lacks: the connection, git " +
        "or an agent. Exits with 1 if one of your own, the default or the one that you name has a problem.",
    )
    .addHelpText(
      "after",
      examples({
        "vibe runners": "test them all; works outside a project too",
        "vibe runners box": "test one",
        'vibe run "Fix the lint" --runner box': "work there",
      }),
    )
    .action(async (name: string | undefined, { test }: { test: boolean }) => {
      const { access, input } = runnerOperations.testRunners;
      const { runner } = parseInput(input, { runner: name });
      const { catalog, dataDir } = await context.host();
      const { listRunners, testRunners } = await import("../../engine/host/runner-tests.ts");
      if (!test) {
        const listed = listRunners(dataDir, runner);
        return context.output(listed, () => listed.map(headingOf));
      }
      if (context.insideRun) refuseAgent(access, {});
      // A folder that was named must be a project. Without one, the runners are still the user's.
      const hosted = await (context.folder ? context.project() : context.project().catch(() => undefined));
      const tests = await testRunners({ catalog, project: hosted?.project }, runner);
      context.output(tests, () => tests.flatMap(linesOf).slice(0, -1));
      if (tests.some(({ verdict }) => verdict === "problem")) process.exitCode = EXIT.failed;
    });
}

export function runnerOption(): Option {
  return new Option("--runner <name>", 'where it works: local, sandbox, or another that "vibe runners" lists');
}

/** For a task that is allowed everything, and would work on this machine unconfined. */
export async function offerSandbox(
  context: Context,
  task: { permissions?: Permissions; runner?: string; from?: string },
): Promise<void> {
  if (task.permissions !== "all" || context.json || context.insideRun) return;
  const seam = await context.seam();
  const source = task.from ? (await seam.call("show", { run: task.from })).settings.runner : undefined;
  const usual = (await seam.call("runners", {})).find(({ is_default }) => is_default)?.name;
  const runner = task.runner ?? (source && source !== LOCAL ? source : usual);
  if (runner === LOCAL) warn(`${SANDBOX_OFFER} Use it with --runner sandbox.`);
}

function headingOf(runner: RunnerInfo): string {
  const facts = [
    describeRunner(runner),
    `${runner.concurrency} at once`,
    ...(runner.is_default ? ["the default"] : []),
  ];
  return `${bold(runner.name)}  ${dim(printableLine(facts.join(" · ")))}`;
}

function linesOf(test: RunnerTest): string[] {
  const findings = test.findings.flatMap(({ verdict, message }) => {
    const [first, ...rest] = printableLines(message);
    return [`${verdictSign(verdict)} ${first}`, ...indent(rest)];
  });
  return [headingOf(test), ...indent(findings), ""];
}
