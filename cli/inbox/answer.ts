import { actionsOf } from "../../engine/contract/actions.ts";
import { VibeError } from "../../engine/contract/errors.ts";
import type { ProjectInbox } from "../../engine/contract/inbox.ts";
import { operations } from "../../engine/contract/operations.ts";
import type { Run } from "../../engine/contract/run.ts";
import type { Seam } from "../../engine/contract/seam.ts";
import { applyInBackground } from "../commands/background.ts";
import type { Context } from "../context.ts";
import { askApproval, type Ending } from "../follow/questions.ts";
import { printableLine } from "../terminal/printable.ts";
import { CTRL_C, END_OF_INPUT, Screen } from "../terminal/screen.ts";
import { bold, dim, indent, red } from "../terminal/style.ts";
import { describeStanding, standingDetails } from "../views/status.ts";

/** Asks about each run in turn. An answer is applied by a process of its own, which carries the run on. */
export async function answerEach(context: Context, found: { seam: Seam; entry: ProjectInbox }[]): Promise<void> {
  const screen = new Screen(() => "One moment");
  const leave = new AbortController();
  const { signal } = leave;
  context.signals.handle({ interrupt: () => leave.abort(), terminate: () => leave.abort() });
  const waiting = found.flatMap(({ seam, entry: { root, name, runs } }) =>
    runs.map(({ id }) => ({ id, label: `${name} ${id}`, seam: detaching(seam, root) })),
  );
  if (waiting.length > 0) screen.lines(["", dim("Ctrl-D leaves one for later, and Ctrl-C all the rest.")]);
  for (const { id, label, seam } of waiting) {
    if (signal.aborted) break;
    try {
      // It may have been answered elsewhere while the user read the others.
      const run = await seam.call("show", { run: id });
      const [first] = actionsOf(run).filter(({ isWayOn }) => isWayOn);
      screen.lines(["", bold(printableLine(`${label}: ${run.title}`))]);
      if (!first?.approval && (await askAboutStop(screen, seam, run, signal)) === CTRL_C) leave.abort();
      for (const approval of first?.approval ? run.approvals : []) {
        if (!signal.aborted && (await askApproval({ screen, seam, run, approval, signal })) === CTRL_C) leave.abort();
      }
    } catch (error) {
      if (!signal.aborted) screen.lines([red(printableLine(VibeError.from(error).message))]);
    }
  }
  screen.close();
}

async function askAboutStop(screen: Screen, seam: Seam, run: Run, signal: AbortSignal): Promise<Ending> {
  const ways = actionsOf(run).flatMap(({ id, isWayOn }) => (isWayOn ? [id] : []));
  const choices = [...(ways.includes("resume") ? ["resume"] : []), ...(ways.includes("follow_up") ? ["tell"] : [])];
  screen.lines(indent([printableLine(describeStanding(run)), ...standingDetails(run)]));
  if (choices.length === 0) return END_OF_INPUT;
  const offered = [...choices, "later"];
  const question = `${bold("What now?")} ${offered.map((choice) => choice.replace(/^./, "[$&]")).join(", ")}: `;
  for (;;) {
    const answer = await screen.ask([], question, signal);
    if (typeof answer !== "string") return answer;
    const choice = offered.find((word) => [word, word.charAt(0)].includes(answer.trim().toLowerCase()));
    if (choice === "later") return END_OF_INPUT;
    if (choice === "resume") return seam.call("resume", { run: run.id }).then(() => "decided");
    const text = choice === "tell" ? await screen.ask([], "Tell the agent: ", signal) : "";
    if (typeof text !== "string") return text;
    if (text.trim()) return seam.call("send", { run: run.id, text }).then(() => "decided");
  }
}

/** Whoever answers a run that has no owner must drive it, and this command ends before the run does. */
function detaching(seam: Seam, root: string): Seam {
  return {
    ...seam,
    // Each write that is made here gives a run, as the background process asks.
    call: (name, input) =>
      operations[name].access.writes
        ? (applyInBackground(root, name as never, input as never) as never)
        : seam.call(name, input),
  };
}
