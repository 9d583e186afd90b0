import { ENTRY_MARK, INTEGRATION_NAME } from "../../contract/integration.ts";
import { splice } from "../../system/text-edit.ts";
import type { AgentEntry } from "../registry.ts";
import type { AgentFile } from "./agent-file.ts";
import { jsonEntry } from "./json-entry.ts";
import type { Part } from "./part.ts";
import { Malformed, type EntryText } from "./syntax.ts";
import { tomlEntry } from "./toml-entry.ts";

const USUAL_SHAPE = { command: "${command}", args: ["${args}"] };
/** The stable command of any data folder. */
const STABLE_COMMAND = /[\\/]bin[\\/]vibe(\.cmd)?$/;

/** Vibe's entry in an agent's list of MCP servers. Throws if the file doesn't parse. */
export function mcpPart(file: AgentFile, { key, entry: shape }: NonNullable<AgentEntry["mcp"]>, vibe: string): Part {
  const entry = read(file, key);
  const isMarked = entry.strings?.some(({ value }) => value === ENTRY_MARK);
  return {
    file: file.path,
    state: entry.strings ? (isMarked ? "added" : "users_own") : "absent",
    add() {
      const { text, made } = entry.insert(fill(shape ?? USUAL_SHAPE, vibe));
      file.add(text, made);
    },
    // Only the path can go out of date. Whatever else the user set in the entry, such as a timeout, stays.
    refresh() {
      const command = entry.strings?.find(({ value }) => STABLE_COMMAND.test(value));
      if (command && command.value !== vibe) file.write(splice(file.text, command, JSON.stringify(vibe)));
    },
    remove: () => file.undo((made) => entry.remove(made), { file: false, folders: [] }),
  };
}

function read(file: AgentFile, key: string): EntryText {
  try {
    return (file.path.endsWith(".toml") ? tomlEntry : jsonEntry)(file.text, { key, name: INTEGRATION_NAME });
  } catch (error) {
    throw error instanceof Malformed ? file.refusal(error.message) : error;
  }
}

function fill(shape: Record<string, unknown>, vibe: string): Record<string, unknown> {
  // Agents start a server without a shell, which a .cmd file needs.
  const [command, ...args] = [...(vibe.endsWith(".cmd") ? ["cmd", "/c"] : []), vibe, "mcp", ENTRY_MARK];
  const filled = JSON.stringify(shape, (_key, value: unknown) => {
    if (Array.isArray(value)) return value.flatMap((item: unknown) => (item === "${args}" ? args : [item]));
    return value === "${command}" ? command : value;
  });
  return JSON.parse(filled) as Record<string, unknown>;
}
