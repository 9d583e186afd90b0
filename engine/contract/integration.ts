import { z } from "zod";
import { READS, WRITES } from "./access.ts";
import { RunRef } from "./values.ts";

/** The name of Vibe's MCP server, and of its skill, in every agent. */
export const INTEGRATION_NAME = "vibe";

/** An argument of `vibe mcp` that marks an entry as Vibe's. Unlike a comment, it outlasts an agent's own rewriting. */
export const ENTRY_MARK = "--added-by-vibe";

export const IntegrationScope = z.enum(["global", "project"]);
export type IntegrationScope = z.infer<typeof IntegrationScope>;

/** The MCP entry or the skill, in one scope. */
export const IntegrationPart = z.object({
  file: z.string(),
  /** `users_own` is one of the same name that Vibe didn't write, and so never touches. */
  state: z.enum(["absent", "added", "users_own", "unreadable"]),
  /** Why it is unreadable, and what to do. */
  problem: z.string().nullable(),
});
export type IntegrationPart = z.infer<typeof IntegrationPart>;

/** A part is null if the registry names no place for it. */
export const IntegrationParts = z.object({ mcp: IntegrationPart.nullable(), skill: IntegrationPart.nullable() });
export type IntegrationParts = z.infer<typeof IntegrationParts>;

/** What an agent's own CLI knows of Vibe. */
export const Integration = z.object({
  agent: z.string(),
  name: z.string(),
  /** Whether the user has been offered it, or has ever added or removed it. */
  offered: z.boolean(),
  global: IntegrationParts,
  project: IntegrationParts,
});
export type Integration = z.infer<typeof Integration>;

/** Whether the first launch of an agent should offer to add Vibe to it. */
export function shouldOffer({ offered, global, project }: Integration): boolean {
  return !offered && global.mcp?.state === "absent" && project.mcp?.state === "absent";
}

/** The stable `vibe` command, and whether a shell finds it. */
export const CommandStatus = z.object({
  file: z.string(),
  /** Where `linkCommand` puts a link. Null on Windows, where the user adds the folder of `file` to PATH. */
  link: z.string().nullable(),
  /** `taken` if someone else's `vibe` is where the link would go, or is already on PATH. */
  state: z.enum(["unlinked", "linked", "taken"]),
  /** What is in the way, or what is left for the user to do. */
  advice: z.string().nullable(),
});
export type CommandStatus = z.infer<typeof CommandStatus>;

const nothing = z.strictObject({});
const agent = z.strictObject({ agent: z.string().trim().min(1).max(255) });
const place = agent.extend({ scope: IntegrationScope.default("global") });

/** Rows of the operations table. */
export const integrationOperations = {
  brief: {
    summary: "What a newcomer needs to know about a run, as Markdown",
    access: READS,
    input: z.strictObject({ run: RunRef }),
    output: z.object({ text: z.string() }),
  },
  integrations: {
    summary: "Whether each agent's own CLI, or one's, has Vibe's MCP server and skill",
    access: READS,
    input: agent.partial(),
    output: z.array(Integration),
  },
  addIntegration: {
    summary: "Write Vibe's MCP server and skill into an agent's own config",
    access: WRITES,
    input: place,
    output: Integration,
  },
  removeIntegration: {
    summary: "Take them out again, and restore the files",
    access: WRITES,
    input: place,
    output: Integration,
  },
  markIntegrationOffered: {
    summary: "Remember that the user was offered the integration, so as not to ask again",
    access: WRITES,
    input: agent,
    output: Integration,
  },
  commandStatus: {
    summary: "Whether the stable `vibe` command is on PATH",
    access: READS,
    input: nothing,
    output: CommandStatus,
  },
  linkCommand: {
    summary: "Link the stable `vibe` command from ~/.local/bin, unless another is in the way",
    access: WRITES,
    input: nothing,
    output: CommandStatus,
  },
} as const;
