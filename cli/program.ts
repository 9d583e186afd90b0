import { Command } from "commander";
import manifest from "../package.json" with { type: "json" };
import type { Context } from "./context.ts";
import { examples } from "./help.ts";

type AddCommand = (program: Command, context: Context) => void;

/** Under the headings of the help. A command's code is loaded only when that command is given. */
const GROUPS: Record<string, Record<string, () => Promise<AddCommand>>> = {
  "Start work:": {
    run: async () => (await import("./commands/run.ts")).addRun,
    ask: async () => (await import("./commands/ask.ts")).addAsk,
    add: async () => (await import("./commands/run.ts")).addAdd,
    start: async () => (await import("./commands/run.ts")).addStart,
    schedule: async () => (await import("./commands/schedule.ts")).addSchedule,
    issues: async () => (await import("./commands/forge.ts")).addIssues,
    sessions: async () => (await import("./commands/origin.ts")).addSessions,
  },
  "Look:": {
    inbox: async () => (await import("./commands/inbox.ts")).addInbox,
    list: async () => (await import("./commands/list.ts")).addList,
    show: async () => (await import("./commands/show.ts")).addShow,
    spec: async () => (await import("./commands/document.ts")).addSpec,
    plan: async () => (await import("./commands/document.ts")).addPlan,
    diff: async () => (await import("./commands/diff.ts")).addDiff,
    files: async () => (await import("./commands/files.ts")).addFiles,
    compare: async () => (await import("./commands/compare.ts")).addCompare,
    trace: async () => (await import("./commands/trace.ts")).addTrace,
    events: async () => (await import("./commands/events.ts")).addEvents,
  },
  "Try it:": {
    dev: async () => (await import("./commands/try.ts")).addDev,
    shell: async () => (await import("./commands/try.ts")).addShell,
    path: async () => (await import("./commands/try.ts")).addPath,
    check: async () => (await import("./commands/check.ts")).addCheck,
  },
  "Steer:": {
    approve: async () => (await import("./commands/decide.ts")).addApprove,
    reject: async () => (await import("./commands/decide.ts")).addReject,
    answer: async () => (await import("./commands/decide.ts")).addAnswer,
    send: async () => (await import("./commands/steer.ts")).addSend,
    queue: async () => (await import("./commands/queue.ts")).addQueue,
    stop: async () => (await import("./commands/steer.ts")).addStop,
    cancel: async () => (await import("./commands/steer.ts")).addCancel,
    resume: async () => (await import("./commands/steer.ts")).addResume,
    set: async () => (await import("./commands/controls.ts")).addSet,
    budget: async () => (await import("./commands/budget.ts")).addBudget,
    discard: async () => (await import("./commands/steer.ts")).addDiscard,
  },
  "Pull requests:": {
    pr: async () => (await import("./commands/pr.ts")).addPr,
    sync: async () => (await import("./commands/forge.ts")).addSync,
    comments: async () => (await import("./commands/forge.ts")).addComments,
    reply: async () => (await import("./commands/forge.ts")).addReply,
    merge: async () => (await import("./commands/forge.ts")).addMerge,
  },
  "Look back, go back:": {
    history: async () => (await import("./commands/history.ts")).addHistory,
    why: async () => (await import("./commands/why.ts")).addWhy,
    undo: async () => (await import("./commands/go-back.ts")).addUndo,
    rewind: async () => (await import("./commands/go-back.ts")).addRewind,
    "take-back": async () => (await import("./commands/files.ts")).addTakeBack,
    prune: async () => (await import("./commands/prune.ts")).addPrune,
  },
  "Agents:": {
    agents: async () => (await import("./commands/agents.ts")).addAgents,
    launch: async () => (await import("./commands/launch.ts")).addLaunch,
    launcher: async () => (await import("./commands/launch.ts")).addLauncher,
    profiles: async () => (await import("./commands/profiles.ts")).addProfiles,
    integrate: async () => (await import("./commands/integrate.ts")).addIntegrate,
    mcp: async () => (await import("./commands/mcp.ts")).addMcp,
    acp: async () => (await import("./commands/acp.ts")).addAcp,
    runners: async () => (await import("./commands/runners.ts")).addRunners,
    sandbox: async () => (await import("./commands/sandbox.ts")).addSandbox,
    doctor: async () => (await import("./commands/doctor.ts")).addDoctor,
  },
  "More:": {
    demo: async () => (await import("./commands/demo.ts")).addDemo,
    init: async () => (await import("./commands/init.ts")).addInit,
    completions: async () => (await import("./commands/completions.ts")).addCompletions,
    complete: async () => (await import("./commands/completions.ts")).addComplete,
    open: async () => (await import("./commands/open.ts")).addOpen,
    tui: async () => (await import("./commands/tui.ts")).addTui,
    serve: async () => (await import("./commands/serve.ts")).addServe,
    pair: async () => (await import("./commands/serve.ts")).addPair,
    devices: async () => (await import("./commands/devices.ts")).addDevices,
    notify: async () => (await import("./commands/notify.ts")).addNotify,
    background: async () => (await import("./commands/background.ts")).addBackground,
    watch: async () => (await import("./commands/background.ts")).addWatch,
  },
};

/** @param only If it names a command, the program has no other. */
export async function createProgram(context: Context, only = ""): Promise<Command> {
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
  const isKnown = Object.values(GROUPS).some((commands) => Object.hasOwn(commands, only));
  for (const [heading, commands] of Object.entries(GROUPS)) {
    program.commandsGroup(heading);
    for (const [name, load] of Object.entries(commands)) {
      if (!isKnown || name === only) (await load())(program, context);
    }
  }
  return program.helpCommand("help [command]", "show the help for a command");
}
