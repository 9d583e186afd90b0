const KIB = 1024;
const MIB = 1024 * KIB;

/** Every limit that a user can meet. `docs/reference/limits.md` lists them. */
export const LIMITS = {
  eventBytes: 64 * KIB,
  promptChars: 1_000_000,
  images: 10,
  imageBytes: 5 * MIB,
  queuedMessages: 100,
  listEntries: 50,
  entryChars: 4000,
  settingsBytes: 24 * KIB,
  configBytes: MIB,
  configDepth: 16,
  checkpointFileBytes: 50 * MIB,
  fileDiffBytes: MIB,
  outputPageBytes: MIB,
  toolOutputBytes: 256 * MIB,
  /** Of one question with all its options, and of all the answers to it. */
  questionBytes: 16 * KIB,
  /** Of the app, the server or the terminal UI: how many agents stay up between turns, and for how long. */
  idleAgents: 4,
  idleMs: 5 * 60_000,
  sessions: 200,
  /** Of "Since you last looked", for one project. */
  digestLines: 50,
  /** For one project. */
  schedules: 50,
  schedulePromptChars: 20_000,
  fixAttempts: 3,
  reviewRounds: 3,
  raceEntrants: 8,
  subtasks: 50,
  /** Of a host's agents that wait for an answer, so many give up their slots. Each still takes memory. */
  parkedAgents: 16,
  /** Room for the longest prompt with every image. */
  requestBytes: 80 * MIB,
  /** An approval takes no answer for this long. It is more than a person takes to react, and a held key to repeat. */
  settleMs: 700,
  pairingMs: 2 * 60_000,
  pairingGuesses: 5,
  notifyMs: 30_000,
  commandMs: 60 * 60_000,
  checkoutHookMs: 10 * 60_000,
  teardownMs: 5 * 60_000,
  /** How long runs share a check's result on the base. It can depend on more than the commit, such as a database. */
  baselineMs: 60 * 60_000,
  /** Open at once, for each project in a host. */
  shells: 32,
  scrollbackLines: 5000,
  /** At least this much of a dev server's output is kept, and at most twice as much. */
  devOutputBytes: MIB,
  /** Of a pull request's text, and of a reply. GitHub takes 65,536. */
  forgeTextChars: 60_000,
  /** Of an issue or a pull request with its comments, and of the comments in one message. */
  quotedChars: 200_000,
  /** Open issues and pull requests to choose from. */
  topics: 300,
  /** Of one commit. Those that fail come first. */
  jobs: 100,
  fetchMs: 10 * 60_000,
  /** How often the files of a run that works on a runner are fetched. */
  exchangeMs: 10_000,
  /** Of one fetch from a runner, and of the files that are kept from there. */
  runnerFetchBytes: 2048 * MIB,
  /** How long a shell or a dev server waits for a place on a runner. */
  placeWaitMs: 3 * 60_000,
  /** Vibe's MCP servers that one run has open on a runner. */
  toolServers: 8,
  /** Of each kind, how many things that the sandbox blocked a run is told of. */
  sandboxReports: 20,
} as const;
