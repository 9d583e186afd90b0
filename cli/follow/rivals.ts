import type { Run } from "../../engine/contract/run.ts";
import { listNames } from "../../engine/contract/wording.ts";
import type { Context } from "../context.ts";
import { print } from "../terminal/print.ts";
import { Screen } from "../terminal/screen.ts";
import { bold } from "../terminal/style.ts";
import { raceSteps } from "../views/race.ts";
import { standing, suggestions } from "../views/status.ts";

/** Once one run of a race is merged, the others have no use. */
export async function offerToDiscardRivals(context: Context, winner: Run): Promise<void> {
  if (context.json) return;
  const seam = await context.seam();
  const runs = await seam.call("compare", { task: winner.task });
  const rivals = runs.filter(({ status }) => status !== "done").map(({ id }) => id);
  if (rivals.length === 0) return;
  if (!context.interactive || !(await agrees(`Discard ${listNames(rivals)}? The work is kept under refs/vibe/.`))) {
    return print([`Still open in this race: ${listNames(rivals)}.`, ...suggestions(raceSteps(runs), context)]);
  }
  for (const run of rivals) print(standing(await seam.call("discard", { run }), context));
}

async function agrees(question: string): Promise<boolean> {
  const screen = new Screen(() => "");
  const answer = await screen.ask([], `${bold(question)} [y]es, [n]o: `, new AbortController().signal);
  screen.close();
  return typeof answer === "string" && /^y(es)?$/i.test(answer.trim());
}
