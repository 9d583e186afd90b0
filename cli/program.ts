import { Command } from "commander";
import manifest from "../package.json" with { type: "json" };
import { addAgents } from "./commands/agents.ts";
import { addAsk } from "./commands/ask.ts";
import { addBackground, addWatch } from "./commands/background.ts";
import { addBudget } from "./commands/budget.ts";
import { addCheck } from "./commands/check.ts";
import { addCompare } from "./commands/compare.ts";
import { addSet } from "./commands/controls.ts";
import { addAnswer, addApprove, addReject } from "./commands/decide.ts";
import { addDemo } from "./commands/demo.ts";
import { addDevices } from "./commands/devices.ts";
import { addDiff } from "./commands/diff.ts";
import { addDoctor } from "./commands/doctor.ts";
import { addDocuments } from "./commands/document.ts";
import { addEvents } from "./commands/events.ts";
import { addFiles, addTakeBack } from "./commands/files.ts";
import { addComments, addIssues, addMerge, addReply, addSync } from "./commands/forge.ts";
import { addHistory } from "./commands/history.ts";
import { addInbox } from "./commands/inbox.ts";
import { addInit } from "./commands/init.ts";
import { addIntegrate } from "./commands/integrate.ts";
import { addLaunch, addLauncher } from "./commands/launch.ts";
import { addList } from "./commands/list.ts";
import { addMcp } from "./commands/mcp.ts";
import { addNotify } from "./commands/notify.ts";
import { addOpen } from "./commands/open.ts";
import { addSessions } from "./commands/origin.ts";
import { addPr } from "./commands/pr.ts";
import { addProfiles } from "./commands/profiles.ts";
import { addPrune } from "./commands/prune.ts";
import { addQueue } from "./commands/queue.ts";
import { addAdd, addRun, addStart } from "./commands/run.ts";
import { addRunners } from "./commands/runners.ts";
import { addSandbox } from "./commands/sandbox.ts";
import { addSchedule } from "./commands/schedule.ts";
import { addPair, addServe } from "./commands/serve.ts";
import { addShow } from "./commands/show.ts";
import { addCancel, addDiscard, addResume, addSend, addStop } from "./commands/steer.ts";
import { addRewind, addUndo } from "./commands/go-back.ts";
import { addTrace } from "./commands/trace.ts";
import { addDev, addPath, addShell } from "./commands/try.ts";
import { addTui } from "./commands/tui.ts";
import { addWhy } from "./commands/why.ts";
import type { Context } from "./context.ts";
import { examples } from "./help.ts";

/** Every command's file is loaded at each start, so each imports what is heavy inside its action. */
const GROUPS: Record<string, ((program: Command, context: Context) => void)[]> = {
  "Start work:": [addRun, addAsk, addAdd, addStart, addSchedule, addIssues, addSessions],
  "Look:": [addInbox, addList, addShow, addDocuments, addDiff, addFiles, addCompare, addTrace, addEvents],
  "Try it:": [addDev, addShell, addPath, addCheck],
  "Steer:": [
    addApprove,
    addReject,
    addAnswer,
    addSend,
    addQueue,
    addStop,
    addCancel,
    addResume,
    addSet,
    addBudget,
    addDiscard,
  ],
  "Pull requests:": [addPr, addSync, addComments, addReply, addMerge],
  "Look back, go back:": [addHistory, addWhy, addUndo, addRewind, addTakeBack, addPrune],
  "Agents:": [addAgents, addLaunch, addLauncher, addProfiles, addIntegrate, addMcp, addRunners, addSandbox, addDoctor],
  "More:": [addDemo, addInit, addOpen, addTui, addServe, addPair, addDevices, addNotify, addBackground, addWatch],
};

export function createProgram(context: Context): Command {
  const program = new Command("vibe")
    .description("Gives a coding task to an agent in a git worktree, checks its work, and lands the change.")
    .option("-C <dir>", "work on the project that holds this folder")
    .option("--json", "print JSON, errors included")
    .version(manifest.version)
    .configureHelp({ showGlobalOptions: true })
    .configureOutput({ outputError: () => {} })
    .exitOverride()
    .hook("preSubcommand", (_program, command) => {
      context.command = command.name();
      context.folder = program.opts<{ C?: string }>().C;
    })
    .addHelpText(
      "after",
      examples({
        "vibe demo": "try it, with no account or key",
        'vibe run "Add a --verbose flag"': "give a task to your agent",
        "vibe run --help": "more about one command",
      }),
    );
  for (const [heading, commands] of Object.entries(GROUPS)) {
    program.commandsGroup(heading);
    for (const add of commands) add(program, context);
  }
  return program.helpCommand("help [command]", "show the help for a command");
}
