import type { Command } from "commander";
import type { Diagnosis } from "../../engine/contract/agents.ts";
import { count } from "../../engine/contract/wording.ts";
import type { Context } from "../context.ts";
import { EXIT } from "../exit-codes.ts";
import { examples } from "../help.ts";
import { print } from "../terminal/print.ts";
import { printable, printableLine } from "../terminal/printable.ts";
import { indent, mark, yellow } from "../terminal/style.ts";

const SUBJECT_CHARS = 14;

export function addDoctor(program: Command, context: Context): void {
  program
    .command("doctor")
    .summary("check that everything is set up")
    .description(
      "Checks git, Node, the vibe on your PATH, the config, the project, each profile's key, each installed agent's handshake, the " +
        "runners and the terminal, and says how to fix what is wrong. Nothing is sent to a model. Exits with 1 if there is a problem.",
    )
    .addHelpText("after", examples({ "vibe doctor": "works outside a project too" }))
    .action(async () => {
      const { examine } = await import("../../engine/host/doctor.ts");
      const { catalog } = await context.host();
      // Without git or outside a project there is none to open, and the rest is still worth checking.
      const hosted = await context.project().catch(() => undefined);
      const diagnoses = await examine(
        { catalog, project: hosted?.project, isAgent: context.insideRun },
        context.json ? undefined : (diagnosis) => show(diagnosis, context),
      );
      const problems = diagnoses.filter(({ verdict }) => verdict === "problem").length;
      const worded = diagnoses.map((diagnosis) => ({ ...diagnosis, message: context.withRemedy(diagnosis) }));
      context.output(worded, () => ["", problems > 0 ? `${count(problems, "problem")} to fix.` : "No problems."]);
      if (problems > 0) process.exitCode = EXIT.failed;
    });
}

export function verdictSign(verdict: Diagnosis["verdict"]): string {
  return verdict === "note" ? yellow("!") : mark(verdict === "ok");
}

function show({ subject, verdict, message, remedy }: Diagnosis, context: Context): void {
  const [first, ...rest] = printable(context.withRemedy({ message, remedy })).split("\n");
  print([
    `${verdictSign(verdict)} ${printableLine(subject).padEnd(SUBJECT_CHARS)} ${first}`,
    ...indent(rest, SUBJECT_CHARS + 3),
  ]);
}
