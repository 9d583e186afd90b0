import { McpServer, type CallToolResult } from "@modelcontextprotocol/server";
import { z } from "zod";
import { version } from "../../package.json";
import { VibeError } from "../contract/errors.ts";
import { INTEGRATION_NAME } from "../contract/integration.ts";
import { operations } from "../contract/operations.ts";
import { withCommand } from "../contract/remedies.ts";
import type { Seam } from "../contract/seam.ts";
import { RunRef, Status } from "../contract/values.ts";
import { readDev, startDev } from "./dev.ts";
import { diffText, pageOf, standingOf, summaryOf } from "./views.ts";

const READS = { readOnlyHint: true, openWorldHint: false };
const ADDS = { readOnlyHint: false, destructiveHint: false, openWorldHint: false };

const reading = z.strictObject({
  run: RunRef.describe("A run's id, such as 3a"),
  offset: z.int().min(0).default(0).describe("Where to go on from, if the last answer was cut"),
});

/**
 * All that an agent may do with a project. Nothing here may start, steer or approve a run.
 *
 * @param open Asked at each call, so that a server started outside a project still connects, and says what is wrong.
 * @param ownRun The run that the agent works in, if any. It may use that run's dev server, and no other.
 */
export function createMcpServer(open: () => Promise<Seam>, ownRun?: string): McpServer {
  const server = new McpServer({ name: INTEGRATION_NAME, version });

  function answer<Input>(tool: (seam: Seam, input: Input) => Promise<string>) {
    return async (input: Input): Promise<CallToolResult> => {
      try {
        return { content: [{ type: "text", text: await tool(await open(), input) }] };
      } catch (error) {
        const command = await commandIn(open);
        const text = withCommand(VibeError.from(error), (words) => [command, ...words].join(" "));
        return { content: [{ type: "text", text }], isError: true };
      }
    };
  }

  server.registerTool(
    "list_runs",
    {
      description: "Lists this project's Vibe runs, newest first. A run is one agent's attempt at a task.",
      inputSchema: z.strictObject({
        status: Status.optional().describe("Only runs in this state"),
        limit: z.int().min(1).max(200).default(30),
      }),
      annotations: READS,
    },
    answer(async (seam, { status, limit }) => {
      const runs = (await seam.call("list", {})).filter((run) => !status || run.status === status);
      return JSON.stringify({ total: runs.length, runs: runs.slice(-limit).toReversed().map(summaryOf) });
    }),
  );

  server.registerTool(
    "read_brief",
    {
      description: "Reads where a run stands, its task, the user's later requests, and what was said and done.",
      inputSchema: reading,
      annotations: READS,
    },
    answer(async (seam, { run, offset }) => {
      const [shown, { text }] = await Promise.all([seam.call("show", { run }), seam.call("brief", { run })]);
      return pageOf(`${standingOf(shown)}\n\n${text}`, offset);
    }),
  );

  server.registerTool(
    "read_diff",
    {
      description: "Reads what a run changes against its base, as a list of files and a unified diff.",
      inputSchema: reading.extend({ path: z.string().min(1).optional().describe("Only this file") }),
      annotations: READS,
    },
    answer(async (seam, { run, path, offset }) => pageOf(await diffText(seam, run, path), offset)),
  );

  server.registerTool(
    "add_draft",
    {
      description: "Saves a task as a draft, with the user's own settings. Nothing runs until the user starts it.",
      // The prompt and nothing else: permissions, gates and checks are not an agent's to choose.
      inputSchema: z.strictObject({
        prompt: operations.create.input.shape.prompt.describe(
          "The whole task, for an agent that hasn't seen this conversation. Its first line is the title",
        ),
      }),
      annotations: ADDS,
    },
    answer(async (seam, { prompt }) => {
      const { id, title } = await seam.call("create", { prompt, draft: true });
      return `Saved draft ${id}: ${title}\nThe user can start it in Vibe, or with "${await commandIn(open)} start ${id}".`;
    }),
  );

  if (!ownRun) return server;

  server.registerTool(
    "start_dev_server",
    {
      description:
        "Starts this project's dev server on your worktree, and gives its address and output. Use it instead of running " +
        "the server yourself: it stays up between turns, and the user sees it. What you start yourself is stopped.",
      inputSchema: z.strictObject({ restart: z.boolean().default(false).describe("Stop it first, if it is up") }),
      annotations: ADDS,
    },
    answer((seam, { restart }) => startDev(seam, ownRun, restart)),
  );

  server.registerTool(
    "read_dev_server",
    {
      description: "Reads whether your worktree's dev server is up, its address, and the end of its output.",
      inputSchema: z.strictObject({}),
      annotations: READS,
    },
    answer((seam) => readDev(seam, ownRun)),
  );

  return server;
}

/** An agent runs the commands that it is told of, so it is never sent to another product's `vibe`. */
async function commandIn(open: () => Promise<Seam>): Promise<string> {
  const status = await open()
    .then((seam) => seam.call("commandStatus", {}))
    .catch(() => undefined);
  return status?.state === "taken" ? status.file : "vibe";
}
