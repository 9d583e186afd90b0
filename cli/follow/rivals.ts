import { actionsOf } from "../../engine/contract/actions.ts";
import { openRivals } from "../../engine/contract/race.ts";
import type { Run } from "../../engine/contract/run.ts";
import { listNames } from "../../engine/contract/wording.ts";
import type { Context } from "../context.ts";
import { print } from "../terminal/print.ts";
import { Screen } from "../terminal/screen.ts";
import { bold } from "../terminal/style.ts";
import { raceSteps } from "../views/next-steps.ts";
import { standing, suggestions } from "../views/status.ts";

/** Once one run of a race has won, the others have no use. */
export async function offerToDiscardRivals(context: Context, winner: Run): Promise<void> {
  if (context.json) return;
  const seam = await context.seam();
  const race = await seam.call("compare", { task: winner.task });
  const question = actionsOf(winner, { race }).find(({ id }) => id === "discard_rivals")?.confirmation;
  if (!question) return;
  const rivals = openRivals(race);
  if (!context.interactive || !(await agrees(`${question.title} ${question.detail}`))) {
    return print([`Still open in this race: ${listNames(rivals)}.`, ...suggestions(raceSteps(race), context)]);
  }
  for (const run of rivals) print(standing(await seam.call("discard", { run }), context));
}

async function agrees(question: string): Promise<boolean> {
  const screen = new Screen(() => "");
  const answer = await screen.ask([], `${bold(question)} [y]es, [n]o: `, new AbortController().signal);
  screen.close();
  return typeof answer === "string" && /^y(es)?$/i.test(answer.trim());
}
