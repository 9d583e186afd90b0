import { stripVTControlCharacters } from "node:util";
import { LIMITS } from "../../contract/limits.ts";
import { published } from "../../contract/parts/published.ts";
import type { Run } from "../../contract/run.ts";
import { gate } from "../../contract/stages/gate.ts";
import { startOf } from "../../contract/wording.ts";
import { trailerOf } from "../../git/land.ts";

const BODY_CHARS = 2000;

/** As `resources/prompts/commit-message.md` asks for it, and as models write it unasked. */
const PROPOSALS = [
  /^ *(?<fence>`{3,})(?:git-?)?commit(?:-message|-msg)? *\r?\n(?<text>[^]*?)^ *\k<fence> *$/gim,
  /^[#* ]*(?:proposed |suggested )?commit message[:* ]*\s*\n *(?<fence>`{3,})\w*\r?\n(?<text>[^]*?)^ *\k<fence> *$/gim,
  /^[#* ]*(?:proposed |suggested )?commit message\**:\**\s*`?(?<text>[^`\s].*?)`? *$/gim,
];

/** The last commit message in an agent's reply, if it has one of a sane length. */
export function proposalIn(reply: string): string | undefined {
  const end = reply.slice(-LIMITS.entryChars * 4);
  const found = PROPOSALS.map((pattern) => [...end.matchAll(pattern)].at(-1)?.groups?.text).find(Boolean);
  // `why` and `undo` go by these trailers, which an agent may copy from the log.
  const text = plain(found ?? "")
    .replace(/^\s*Vibe-(Run|Undo):.*$/gim, "")
    .trim();
  return text && text.length <= LIMITS.entryChars ? text : undefined;
}

/** For a later commit on a remote's branch, by what led to it. The first that applies counts. */
const UPDATES: Record<string, string> = {
  comments: "Address review comments",
  follow_up: "Revise the change",
  ci_failure: "Fix CI",
};

/** The agent's proposal, or else the title with the rest of the prompt under it. */
export function defaultMessageOf(run: Run): string {
  const { title, prompt } = run;
  const { proposed_message } = gate.stateOf(run);
  if (proposed_message) return proposed_message;
  const { branch, causes } = published.stateOf(run);
  if (branch && !causes.includes("forge_context")) {
    const update = Object.entries(UPDATES).find(([cause]) => causes.includes(cause))?.[1];
    return update ?? (causes.includes("conflict") ? `Merge ${run.base}` : "Revise the change");
  }
  const text = plain(prompt).trim();
  const rest = (text.startsWith(title) ? text.slice(title.length) : text).trim();
  const body = rest.length > BODY_CHARS ? `${startOf(rest, BODY_CHARS)}…` : rest;
  return [plain(title), body].filter(Boolean).join("\n\n");
}

/** What the commit that lands is given. */
export function commitMessageOf(run: Run): string {
  return `${plain(gate.stateOf(run).commit_message ?? defaultMessageOf(run))}\n\n${trailerOf(run.uuid)}\n`;
}

function plain(text: string): string {
  return stripVTControlCharacters(text).replace(/[^\P{Cc}\n\t]/gu, "");
}
