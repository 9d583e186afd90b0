// The slash commands by which a person takes a run's actions. No gate is ever a request that a client could answer.
import type { AvailableCommand, ContentBlock } from "@agentclientprotocol/sdk";
import { actionsOf, type ActionId, type RunAction } from "../contract/actions.ts";
import { parseLimit } from "../contract/budget.ts";
import { VibeError } from "../contract/errors.ts";
import type { SlashCommand } from "../contract/offers.ts";
import { deliveryOf } from "../contract/parts/published.ts";
import type { Run } from "../contract/run.ts";
import type { Seam } from "../contract/seam.ts";
import type { Budget } from "../contract/settings.ts";
import { describeStatus } from "../contract/status.ts";
import { capitalized, count } from "../contract/wording.ts";
import { bullets, paragraphs, plain } from "./markdown.ts";
import type { Drive } from "./ports.ts";
import { readPrompt, type Alias } from "./prompt.ts";

interface Order {
  run: Run;
  /** The approval that the action answers, or empty. */
  approval: string;
  /** What follows the command's name. */
  words: string;
  drive: Drive;
  seam: Pick<Seam, "call">;
}

export interface Command {
  name: string | ((run: Run) => string);
  /** What it takes after its name. One without a hint takes nothing. */
  hint?: string;
  /** It is a yes, which holds only for what the person was shown. */
  isYes?: true;
  /** Gives the run as it leaves it, or Markdown if it only has something to say. */
  perform: (order: Order) => Promise<Run | string>;
}

/** What an editor has in every state. */
export const LOOKS = {
  status: "Show where the run stands, and follow it while it works",
  diff: "Show what the run changes",
};

const YES_AT_GATE = { merge: "merge", open: "pr", push: "push" };
const PART_OF_BUDGET = /^(tokens|cost|minutes)\s+(\S+)$/;

function simply(name: string, operation: "start" | "cancel" | "check" | "discard" | "undo"): Command {
  return { name, perform: ({ run, drive }) => drive(operation, { run: run.id }) };
}

/** Null for an action that is no command here. */
export const COMMANDS: Record<ActionId, Command | null> = {
  approve: {
    name: (run) => (run.approvals[0]?.kind === "merge" ? YES_AT_GATE[deliveryOf(run)] : "approve"),
    isYes: true,
    perform: ({ run, approval, drive }) => drive("approve", { run: run.id, approval }),
  },
  merge_here: {
    name: "merge",
    isYes: true,
    perform: ({ run, approval, drive }) => drive("approve", { run: run.id, approval, merge_here: true }),
  },
  merge_pull_request: {
    name: "merge",
    isYes: true,
    perform: ({ run, drive }) => drive("mergePullRequest", { run: run.id, commit: run.pull_request?.commit }),
  },
  despite_checks: {
    name: "despite-checks",
    isYes: true,
    perform: ({ run, drive }) => drive("approve", { run: run.id, despite_checks: true, commit: run.head ?? undefined }),
  },
  pull_request: {
    name: "pr",
    hint: "a title, if you want another",
    isYes: true,
    perform: ({ run, approval, words, drive }) =>
      drive("pr", { run: run.id, approval: approval || undefined, title: words || undefined }),
  },
  reject: {
    name: "reject",
    hint: "why, for the agent",
    perform: ({ run, approval, words, drive }) => drive("reject", { run: run.id, approval, reason: words }),
  },
  answer: {
    name: "answer",
    hint: "one line for each thing that it asks",
    isYes: true,
    perform: ({ run, approval, words, drive }) =>
      drive("answer", {
        run: run.id,
        approval,
        answers: run.approvals[0]?.fields?.length === 1 ? [words] : words ? words.split(/\r?\n/) : [],
      }),
  },
  resume: {
    name: "resume",
    hint: "another agent, if you want one",
    perform: ({ run, words, drive }) => drive("resume", { run: run.id, agent: words || undefined }),
  },
  edit_checks: {
    name: ({ reason_code }) => (reason_code === "setup_failed" ? "set-setup" : "set-checks"),
    hint: "one command on each line",
    async perform({ run, words, drive }) {
      const commands = words.split(/\r?\n/).filter((line) => line.trim());
      if (commands.length === 0) throw new VibeError("invalid_input", "Give the commands, one on each line.");
      return drive("set", { run: run.id, [run.reason_code === "setup_failed" ? "setup" : "checks"]: commands });
    },
  },
  budget: {
    name: "budget",
    hint: "tokens 500k, cost 5 or minutes 30",
    async perform({ run, words, drive }) {
      const [, part, amount = ""] = PART_OF_BUDGET.exec(words.toLowerCase()) ?? [];
      if (!part)
        throw new VibeError(
          "invalid_input",
          'Give one limit, as in "/budget tokens 500k", "cost 5" or "minutes none".',
        );
      const limit = amount === "none" ? null : parseLimit(part as keyof Budget, amount);
      if (limit && typeof limit === "object") throw new VibeError("invalid_input", limit.problem);
      return drive("budget", { run: run.id, [part]: limit });
    },
  },
  rewind: {
    name: "rewind",
    hint: "a turn's number, or nothing to list them",
    async perform({ run, words, drive, seam }) {
      if (/^\d{1,9}$/.test(words)) return drive("rewind", { run: run.id, turn: Number(words) });
      if (words) throw new VibeError("invalid_input", 'Name a turn by its number. "/rewind" alone lists them.');
      const turns = (await seam.call("turns", { run: run.id })).map(
        ({ turn, summary, changes, current, hand_edits }) =>
          `\`/rewind ${turn}\` ${plain(summary)} · ${count(changes.files, "file")}${current ? " · as they are now" : ""}` +
          (hand_edits.length > 0 ? ` · takes away your edits to ${count(hand_edits.length, "file")}` : ""),
      );
      return paragraphs(["The files can go back to the end of a turn:", bullets(turns)]);
    },
  },
  start: simply("start", "start"),
  cancel: simply("cancel", "cancel"),
  check: simply("check", "check"),
  discard: simply("discard", "discard"),
  undo: simply("undo", "undo"),
  // A prompt, the stop button, an option of a permission request, a config option and an auth method do these.
  follow_up: null,
  send_now: null,
  carry_on: null,
  stop: null,
  always_allow: null,
  allow_similar: null,
  controls: null,
  sign_in: null,
  // These need another interface.
  edit_document: null,
  edit: null,
  compare: null,
  discard_rivals: null,
  sync: null,
  follow: null,
  unfollow: null,
  launch: null,
};

/** None of these ever reaches an agent, even where it doesn't apply. */
const RESERVED = new Set([
  ...Object.keys(LOOKS),
  ...Object.values(YES_AT_GATE),
  "approve",
  "set-setup",
  "set-checks",
  ...Object.values(COMMANDS).flatMap((command) => (typeof command?.name === "string" ? command.name : [])),
]);

export interface Offer {
  name: string;
  action: RunAction;
  command: Command;
}

/** The commands that apply to a run now, most needed first. */
export function offersOf(run: Run): Offer[] {
  return actionsOf(run).flatMap((action) => {
    const command = COMMANDS[action.id];
    return command
      ? { name: typeof command.name === "string" ? command.name : command.name(run), action, command }
      : [];
  });
}

export interface Typed {
  name: string;
  words: string;
}

/** Their words go to the agent, as a message does. */
const FOR_AGENT = ["reject", "answer"];

/**
 * Only what a person typed is a command. Editors attach the open file unasked, and its lines must not become a check or
 * a pull request's title.
 */
export function commandIn(blocks: ContentBlock[], aliases: Alias[]): Typed | undefined {
  const texts = blocks.filter((block) => block.type === "text");
  const command = readCommand(readPrompt(texts, []).text);
  if (!command || texts.length === blocks.length) return command;
  const { name, words } = command;
  if (FOR_AGENT.includes(name)) {
    const first = texts.find(({ text }) => text.trim());
    const rest = blocks.map((block) => (block === first ? { ...first, text: first.text.replace(/\S+/, "") } : block));
    const { text, images } = readPrompt(rest, aliases);
    if (images.length === 0) return { name, words: text.trim() };
    throw new VibeError("invalid_input", `/${name} takes no image, so nothing was done. Send that in a message.`);
  }
  if (!words) return command;
  throw new VibeError("invalid_input", `/${name} takes no attachment, so nothing was done. Send it without.`);
}

/** Undefined for a message to the agent, which may be one of the agent's own commands. */
export function readCommand(text: string): Typed | undefined {
  const [, typed = "", words = ""] = /^\/(\S+)\s*(.*)$/s.exec(text.trim()) ?? [];
  const name = typed.toLowerCase();
  return RESERVED.has(name) ? { name, words } : undefined;
}

export function requireOffer(run: Run, name: string, words: string): Offer {
  const offers = offersOf(run);
  const offer = offers.find((each) => each.name === name);
  if (!offer) {
    const names = [...offers.map((each) => each.name), ...Object.keys(LOOKS)].map((each) => `/${each}`).join(" ");
    throw new VibeError(
      "wrong_state",
      `/${name} doesn't apply to ${run.id} now (${describeStatus(run)}). Try ${names}`,
    );
  }
  // "/merge after you fix the typo" is no yes.
  if (words && !offer.command.hint)
    throw new VibeError("invalid_input", `/${name} takes no words, so nothing was done. Send it by itself.`);
  return offer;
}

/** @param agents The agent's own commands. */
export function availableCommands(run: Run | undefined, agents: SlashCommand[]): AvailableCommand[] {
  const own = (run ? offersOf(run) : []).map(({ name, action, command }) => ({
    name,
    description: capitalized(action.meaning),
    hint: command.hint,
  }));
  const looks = Object.entries(LOOKS).map(([name, description]): SlashCommand => ({ name, description }));
  return [...own, ...looks, ...agents.filter(({ name }) => !RESERVED.has(name.toLowerCase()))].map(
    ({ name, description, hint }) => ({ name, description, ...(hint && { input: { hint } }) }),
  );
}
