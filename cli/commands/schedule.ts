import type { Command } from "commander";
import type { Context } from "../context.ts";
import { examples } from "../help.ts";
import { printableLine } from "../terminal/printable.ts";
import { scheduleLines } from "../views/schedules.ts";
import { suggestions } from "../views/status.ts";
import { taskOf, withTaskFlags, type TaskFlags } from "./run.ts";

/** Each is about one moment, or one conversation. */
const ONE_TIME_FLAGS = [
  "--at",
  "--after",
  "--from",
  "--session",
  "--with-changes",
  "--issue",
  "--pr",
  "--all-comments",
];

export function addSchedule(program: Command, context: Context): void {
  const schedule = program
    .command("schedule")
    .summary("start a task regularly")
    .description(
      "Starts a run at each time that a cron expression names. A missed time runs once, none starts while the last " +
        "run is open, and a run that changes nothing ends by itself. Schedules are your own, and not in the repository.",
    )
    .addHelpText(
      "after",
      examples({
        'vibe schedule add "0 6 * * mon" "Update dependencies"': "on Mondays at 06:00",
        "vibe schedule list": "with each one's next time",
      }),
    );

  const add = withTaskFlags(
    schedule
      .command("add")
      .argument("<cron>", "minute, hour, day, month and weekday, in quotes; or @daily and the like"),
  )
    .option("--time-zone <name>", "the zone of its times, such as Europe/Berlin (default: this machine's)")
    .description("add a schedule")
    .addHelpText("after", examples({ 'vibe schedule add @daily "Fix the lint" --max-cost 2': "each midnight" }))
    .action(async (cron: string, words: string[], flags: TaskFlags & { timeZone?: string }) => {
      const misplaced = oneTimeFlags.find((option) => add.getOptionValue(option.attributeName()) !== undefined);
      if (misplaced) throw context.usageError(`${misplaced.long} is for a single run, and a schedule can't take it`);
      const task = await taskOf(context, words, flags);
      if ("entrants" in task) throw context.usageError("A schedule starts no race. Name one agent, profile and model");
      const given = Object.fromEntries(Object.entries(task).filter(([, value]) => value !== undefined));
      const input = { ...given, prompt: task.prompt, cron, time_zone: flags.timeZone };
      const added = await (await context.seam()).call("addSchedule", input);
      const watched = { ...added, is_watched: await leaveWatcher(context) };
      context.output(watched, () => [
        ...scheduleLines([watched], context),
        ...suggestions({ [`schedule remove ${added.id}`]: "stop it" }, context),
      ]);
    });
  const oneTimeFlags = add.options.filter(({ long = "" }) => ONE_TIME_FLAGS.includes(long));
  for (const option of oneTimeFlags) option.hideHelp();

  async function list(): Promise<void> {
    const schedules = await (await context.seam()).call("schedules", {});
    context.output(schedules, () =>
      schedules.length > 0
        ? scheduleLines(schedules, context)
        : [printableLine(`No schedules yet. Add one with: ${context.suggest('schedule add "0 6 * * mon" "TEXT"')}`)],
    );
  }
  schedule.command("list").description("list the project's schedules").action(list);

  schedule
    .command("remove")
    .argument("<id>", 'as "vibe schedule list" shows it')
    .description("remove a schedule; the runs that it has started go on")
    .action(async (id: string) => {
      const removed = await (await context.seam()).call("removeSchedule", { id });
      context.output(removed, () => [printableLine(`Removed ${removed.id}: ${removed.title}`)]);
    });

  schedule
    .command("watch")
    .description("start the background process that runs them, as after a restart, unless a Vibe is watching")
    .action(async () => {
      await leaveWatcher(context);
      await list();
    });
}

async function leaveWatcher(context: Context): Promise<boolean> {
  return (await import("../follow/watch-schedules.ts")).leaveSchedulesWatched(context);
}
