// What a task or a question begins with: an earlier conversation, and the user's uncommitted edits.
import { Option, type Command } from "commander";
import type { Overrides } from "../../engine/contract/operations.ts";
import type { Context } from "../context.ts";
import { examples } from "../help.ts";
import { warn } from "../terminal/print.ts";
import { printableLine } from "../terminal/printable.ts";
import { dim } from "../terminal/style.ts";
import { table } from "../terminal/table.ts";
import { suggestions } from "../views/status.ts";

export interface OriginFlags {
  from?: string;
  session?: string;
  issue?: string;
  pr?: string;
  allComments?: boolean;
}

export function withOriginFlags(command: Command): Command {
  return command
    .addOption(new Option("--from <ref>", "carry on that run's conversation").conflicts("session"))
    .option("--session <id>", 'carry on a session of the agent\'s own CLI, from "vibe sessions"')
    .addOption(
      new Option("--issue <number>", "begin from an issue's text and comments; an address will do").conflicts("pr"),
    )
    .option("--pr <number>", "work on an existing pull request's branch; an address will do")
    .option("--all-comments", "with these two, also give the agent the comments of people without write access");
}

export function originOf({
  from,
  session,
  issue,
  pr,
  allComments,
}: OriginFlags): Pick<Overrides, "from" | "session" | "issue" | "pr" | "all_comments"> {
  return { from, session, issue, pr, all_comments: allComments };
}

/** The agent that lists a session, for a user who names only that. */
export async function agentOfSession(context: Context, session: string | undefined): Promise<string | undefined> {
  if (session === undefined) return undefined;
  return (await (await context.seam()).call("sessions", {})).sessions.find(({ id }) => id === session)?.agent;
}

export function addSessions(program: Command, context: Context): void {
  program
    .command("sessions")
    .option("--agent <id>", "ask only this agent")
    .option("--profile <name>", "ask with a profile")
    .summary("list the sessions begun in the agents' own CLIs")
    .description("Starts each installed agent, and lists its sessions in this project. Nothing is sent to a model.")
    .addHelpText(
      "after",
      examples({ "vibe sessions": "newest first", 'vibe run --session ID "Finish it"': "carry one on" }),
    )
    .action(async ({ agent, profile }: { agent?: string; profile?: string }) => {
      const { sessions, problems } = await (await context.seam()).call("sessions", { agent, profile });
      for (const problem of problems) warn(problem);
      const [newest] = sessions;
      const rows = sessions.map(({ id, agent: own, updated_at, title }) =>
        [id, own, updated_at ? new Date(updated_at).toLocaleString("sv").slice(0, 16) : "", title ?? ""].map(
          printableLine,
        ),
      );
      context.output(sessions, () =>
        newest
          ? [
              ...table([["ID", "AGENT", "LAST USED", "TITLE"].map(dim), ...rows]),
              "",
              ...suggestions({ [`run --agent ${newest.agent} --session ID TEXT`]: "carry one on" }, context),
            ]
          : ["No agent lists a session in this project."],
      );
    });
}
