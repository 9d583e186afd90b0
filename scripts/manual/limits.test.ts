import { expect, test } from "vitest";
import { FILE_LIMITS } from "../../engine/contract/file-operations.ts";
import { LIMITS } from "../../engine/contract/limits.ts";
import { expectGenerated, table } from "./generated.ts";

type Words<Limits> = Partial<Record<keyof Limits, [what: string, past: string]>>;

const REFUSED = "Refused";
const FAILS = "It is stopped, and counts as failed";

const SECTIONS: Record<string, Words<typeof LIMITS>> = {
  "Tasks and messages": {
    promptChars: ["A prompt, a follow-up or an edited plan", REFUSED],
    images: ["Images in one message", REFUSED],
    imageBytes: ["One image in a message", REFUSED],
    queuedMessages: ["Messages queued for one run", REFUSED],
    questionBytes: ["An agent's question, or your answers to it", "Declined, or refused"],
    raceEntrants: ["Runs in a race", REFUSED],
    subtasks: ["Subtasks in a plan", REFUSED],
    schedules: ["Schedules in a project", REFUSED],
    schedulePromptChars: ["A schedule's prompt", REFUSED],
    sessions: ["Sessions listed from agents' own CLIs", "The oldest are left out"],
    digestLines: ['Lines of "Since you last looked", for each project', "The oldest are left out"],
  },
  Config: {
    listEntries: ["Entries in a list, such as `checks`", REFUSED],
    entryChars: ["One entry, or one phase's `instructions`", REFUSED],
    settingsBytes: ["All of a run's settings", REFUSED],
    configBytes: ["A config file", REFUSED],
    configDepth: ["Levels of nesting in a config file", REFUSED],
  },
  Runs: {
    fixAttempts: ["Attempts in a row to fix a check, a conflict or CI", "The run pauses"],
    reviewRounds: ["Rounds of review", "The run pauses"],
    commandMs: ["A setup command, check, commit hook or merge of the base", FAILS],
    checkoutHookMs: ["A `post-checkout` hook", FAILS],
    teardownMs: ["A teardown command", FAILS],
    notifyMs: ["The `notify` command", FAILS],
    baselineMs: ["How long runs share a check's result on the base", "The check is run again"],
    idleAgents: ["Agents that stay up between turns, in one Vibe process", "The longest idle is stopped"],
    idleMs: ["How long one of those stays up", "It is stopped"],
    parkedAgents: ["Agents that give up their slots while they wait for you", "Further ones keep their slots"],
    checkpointFileBytes: ["A file in a change", "It doesn't land, and is [kept](worktrees.md#what-is-kept)"],
    toolOutputBytes: ["A tool call's stored output", "The agent's shorter form is kept"],
    eventBytes: ["One event", "Long values go to an attachment"],
  },
  "The window and the server": {
    fileDiffBytes: ["One file's diff", "It isn't drawn. `vibe diff` has it"],
    outputPageBytes: ["One page of a call's output", "The rest is on further pages"],
    shells: ["Shells of one project, in one Vibe process", REFUSED],
    scrollbackLines: ["Lines of a shell's scrollback", "The oldest are dropped"],
    devOutputBytes: ["A dev server's stored output (up to twice this)", "The oldest is dropped"],
    settleMs: ["How long a new approval ignores keys and clicks", "It can be answered"],
    requestBytes: ["The body of an HTTP request", REFUSED],
    pairingMs: ["The life of a pairing code", "Refused. `vibe pair` makes another"],
    pairingGuesses: ["Wrong pairing codes", "No code works until you make another"],
  },
  Forges: {
    forgeTextChars: ["A pull request's text, or a reply", REFUSED],
    quotedChars: ["An issue or a pull request with its comments, in a prompt", "The oldest comments are left out"],
    topics: ["Issues and pull requests listed", "The least recent are left out. Name one by its number"],
    jobs: ["Jobs of CI on one commit", "Those that passed are left out first"],
    fetchMs: ["A fetch from a forge", "The forge counts as offline"],
  },
  Runners: {
    exchangeMs: ["Time between two fetches of a run's files", "They are fetched"],
    runnerFetchBytes: ["One fetch, or the archive of files that don't land", REFUSED],
    placeWaitMs: ["How long a shell or a dev server waits for room", "It fails to start"],
    toolServers: ["Copies of Vibe's MCP server that one run has open", "No more are started"],
    sandboxReports: ["Blocked connections, or blocked writes, in a timeline", "Further ones are blocked silently"],
  },
};

const FILES: Words<typeof FILE_LIMITS> = {
  folderEntries: ["Entries of a folder", "The rest are left out"],
  textBytes: ["A text file", "It isn't shown"],
  imageBytes: ["An image", "It isn't shown"],
  searchChars: ["A search's text", REFUSED],
  matches: ["Lines that a search finds", "The rest are left out"],
  matchChars: ["Each of those lines", "It is cut"],
};

const UNITS: Record<string, Record<string, number>> = {
  Bytes: { GiB: 2 ** 30, MiB: 2 ** 20, KiB: 2 ** 10 },
  Ms: { minutes: 60_000, seconds: 1000, ms: 1 },
  Chars: { characters: 1 },
};

/** The end of a limit's name gives its unit. */
function amountOf(name: string, value: number): string {
  const units = Object.entries(UNITS[/[A-Z][a-z]+$/.exec(name)?.[0] ?? ""] ?? { "": 1 });
  const [unit, size] = units.find(([, each]) => value % each === 0)!;
  return `${(value / size).toLocaleString("en")} ${unit}`;
}

function section(heading: string, words: Record<string, string[]>, limits: Record<string, number>): string {
  const rows = Object.entries(words).map(([name, [what, past]]) => [what!, amountOf(name, limits[name]!), past!]);
  return `## ${heading}\n\n${table(["What", "Limit", "Past it"], rows)}`;
}

test("the reference has every limit", async () => {
  expect(Object.values(SECTIONS).flatMap(Object.keys).toSorted()).toEqual(Object.keys(LIMITS).toSorted());
  expect(Object.keys(FILES)).toEqual(Object.keys(FILE_LIMITS));
  const sections = Object.entries(SECTIONS).map(([heading, words]) => section(heading, words, LIMITS));
  await expectGenerated("limits.md", {
    limits: [...sections, section("Browsing files", FILES, FILE_LIMITS)].join("\n\n"),
  });
});
