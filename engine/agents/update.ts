import type { SessionUpdate } from "@agentclientprotocol/sdk/unstable";
import { z } from "zod";
import { UNHURRIED, warmingUp } from "../contract/warm-up.ts";

/** One field that an agent got wrong must not cost the whole update. */
function lenient<Schema extends z.ZodType>(schema: Schema): z.ZodCatch<z.ZodOptional<z.ZodNullable<Schema>>> {
  return schema.nullish().catch(undefined);
}

function itemsOf<Schema extends z.ZodType>(schema: Schema): z.ZodType<z.output<Schema>[]> {
  return z.array(z.unknown()).transform((items) => items.flatMap((item) => schema.safeParse(item).data ?? []));
}

const Text = z.object({ type: z.literal("text"), text: z.string() });

const Content = z.discriminatedUnion("type", [
  Text,
  z.object({ type: z.literal("image"), data: z.string(), mimeType: z.string() }),
  z.object({ type: z.literal("resource_link"), uri: z.string(), name: z.string() }),
]);

const ToolContent = z.discriminatedUnion("type", [
  z.object({ type: z.literal("content"), content: Content }),
  z.object({ type: z.literal("diff"), path: z.string(), oldText: lenient(z.string()), newText: z.string() }),
]);

const _meta = z.unknown().optional();

const Update = z.discriminatedUnion("sessionUpdate", [
  z.object({
    sessionUpdate: z.enum(["agent_message_chunk", "agent_thought_chunk", "user_message_chunk"]),
    content: Content,
    messageId: lenient(z.string()),
    _meta,
  }),
  z.object({ sessionUpdate: z.literal("notice"), title: z.string(), description: lenient(z.string()) }),
  z.object({
    sessionUpdate: z.literal("available_commands_update"),
    availableCommands: itemsOf(
      z.object({ name: z.string(), description: lenient(z.string()), input: lenient(z.object({ hint: z.string() })) }),
    ),
  }),
  z.object({
    sessionUpdate: z.literal("compaction_update"),
    compactionId: z.string(),
    status: z.string(),
    error: lenient(z.string()),
  }),
  z.object({ sessionUpdate: z.literal("current_mode_update"), currentModeId: z.string() }),
  z.object({
    sessionUpdate: z.literal("config_option_update"),
    configOptions: itemsOf(z.looseObject({ id: z.string() })),
  }),
  z.object({
    sessionUpdate: z.enum(["tool_call", "tool_call_update"]),
    toolCallId: z.string(),
    title: lenient(z.string()),
    name: lenient(z.string()),
    kind: lenient(z.string()),
    status: lenient(z.enum(["pending", "in_progress", "completed", "failed"])),
    content: lenient(itemsOf(ToolContent)),
    locations: lenient(itemsOf(z.object({ path: z.string() }))),
    rawInput: z.unknown().optional(),
    rawOutput: z.unknown().optional(),
    _meta,
  }),
  // Only for what the registry says to look for in it.
  z.object({ sessionUpdate: z.literal("session_info_update"), _meta }),
  z.object({
    sessionUpdate: z.literal("plan"),
    entries: itemsOf(z.object({ content: z.string(), status: z.enum(["pending", "in_progress", "completed"]) })),
    _meta,
  }),
  z.object({
    sessionUpdate: z.literal("usage_update"),
    used: lenient(z.number()),
    size: lenient(z.number()),
    cost: lenient(z.object({ amount: z.number(), currency: z.string() })),
    _meta,
  }),
]);

const updateSchema = warmingUp(1000, () => Update);

/**
 * The parts of a session update that Vibe uses, or undefined if it has none. Updates don't go through the SDK, which
 * takes many times as long over each, and prints an error for a kind that is newer than itself.
 */
export function readUpdate(update: unknown): SessionUpdate | undefined {
  return updateSchema().safeParse(update, UNHURRIED).data as SessionUpdate | undefined;
}
