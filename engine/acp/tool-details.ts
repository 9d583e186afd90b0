import type { ToolCallContent, ToolCallUpdate, ToolKind } from "@agentclientprotocol/sdk";
import { resolve } from "node:path";
import type { ToolDetails } from "../contract/events.ts";

const KINDS: ToolKind[] = ["read", "edit", "delete", "move", "search", "execute", "think", "fetch"];

/** A call's id is its own only within a run, and a session can have several. */
export function toolCallId(run: string, call: string): string {
  return `${run}-${call}`;
}

/** @param folder Has the run's files. */
export function describeTool(
  { tool_kind, paths = [], input }: Partial<ToolDetails>,
  folder: string,
): Pick<ToolCallUpdate, "rawInput"> & { kind: ToolKind; locations: { path: string }[] } {
  return {
    kind: KINDS.find((kind) => kind === tool_kind) ?? "other",
    locations: paths.map((path) => ({ path: resolve(folder, path) })),
    rawInput: input,
  };
}

export function textContent(text: string): ToolCallContent {
  return { type: "content", content: { type: "text", text } };
}
