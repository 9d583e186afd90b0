import { createHash } from "node:crypto";
import { dirname } from "node:path";
import skill from "../../../resources/skills/vibe/SKILL.md?raw";
import type { AgentFile } from "./agent-file.ts";
import { isPresent } from "./locations.ts";
import type { Part } from "./part.ts";

/** Vibe's skill. Its last line is a checksum of the rest, so a copy that the user has edited counts as their own. */
export function skillPart(file: AgentFile): Part {
  // git may have converted the line breaks.
  const text = file.text.replaceAll("\r\n", "\n");
  const isMarked = text === marked(text.replace(/\n.*\n$/, ""));
  return {
    file: file.path,
    state: isPresent(file.path) ? (isMarked ? "added" : "users_own") : "absent",
    add: () => file.add(marked(skill), "document"),
    refresh() {
      if (text !== marked(skill)) file.write(marked(skill));
    },
    remove: () => file.undo(() => "", { file: true, folders: [dirname(file.path)] }),
  };
}

function marked(body: string): string {
  const text = body.replaceAll("\r\n", "\n");
  const checksum = createHash("sha256").update(text).digest("hex").slice(0, 12);
  return `${text}\n<!-- Added by "vibe integrate" (${checksum}). Once you edit this file, Vibe leaves it alone. -->\n`;
}
