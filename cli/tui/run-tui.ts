import { listNames } from "../../engine/contract/wording.ts";
import type { Context } from "../context.ts";
import { EXIT } from "../exit-codes.ts";
import { print } from "../terminal/print.ts";
import { dim } from "../terminal/style.ts";
import { standing } from "../views/status.ts";
import { App } from "./app.ts";
import { Display } from "./terminal/display.ts";
import { readKeys } from "./terminal/keyboard.ts";
import { SPINNER_MS } from "./views/card.ts";
import { frameOf } from "./views/frame.ts";

const FRAME_MS = 16;

/** Runs the terminal UI until it is told to end. Then restores the terminal, and says which runs that interrupted. */
export async function runTui(context: Context): Promise<void> {
  (await context.host()).keepAgents().keepWatch();
  const hosted = await context.project();
  const seam = hosted.seam("terminal", context.insideRun);
  const project = await seam.call("project", {});
  const leave = new AbortController();
  const display = new Display();
  let nextFrame: NodeJS.Timeout | undefined;

  function quit(exitCode: number): void {
    process.exitCode ??= exitCode;
    leave.abort();
  }

  function draw(): void {
    nextFrame = undefined;
    if (leave.signal.aborted) return;
    const { rows, shows } = frameOf(app, display.size);
    display.draw(rows);
    app.guard.show(shows === "nothing" ? undefined : app.open?.approvalKey);
    if (shows === "all") app.readApproval = app.open?.approvalKey;
  }

  function onChange(): void {
    nextFrame ??= setTimeout(draw, FRAME_MS);
  }

  function redrawAll(): void {
    display.forget();
    onChange();
  }

  const app = new App({
    seam,
    project,
    insideRun: context.insideRun,
    working: () => hosted.working(),
    onChange,
    quit,
  });
  app.refresh();
  const terminate = (): void => quit(EXIT.failed);
  context.signals.handle({ interrupt: () => quit(EXIT.cancelled), terminate });
  // The CLI prints a crash next, and it must not vanish with the alternate screen.
  process.on("uncaughtException", () => display.close());
  process.stdin.on("error", terminate).on("end", terminate);
  process.stdout.on("resize", redrawAll);
  const spinner = setInterval(() => app.open?.run.status === "running" && onChange(), SPINNER_MS);
  try {
    readKeys((key) => {
      if (leave.signal.aborted) return;
      if (key.name === "ctrl-l") return redrawAll();
      app.press(key);
      onChange();
    });
    for await (const update of seam.feed(leave.signal)) {
      app.update(update);
      onChange();
    }
  } finally {
    leave.abort();
    clearInterval(spinner);
    display.close();
  }

  const interrupted = hosted.working().map(({ id }) => id);
  if (interrupted.length > 0) print([dim(`Stopping ${listNames(interrupted)}…`)]);
  await context.close();
  for (const id of interrupted) print(standing(await seam.call("show", { run: id }), context));
}
