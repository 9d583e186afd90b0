import { ProjectConfig } from "../../engine/contract/settings.ts";
import { readConfig } from "../../engine/system/config-file.ts";
import { addRedirects, addRules, addTest, Misfit } from "./edits.ts";
import { BLOG_FILE, CONFIG_FILE, INVITATION, LINKS_FILE, PLAIN_TASK, SOURCE_FILE, TEST_FILE } from "./sample.ts";
import type { Choice, Turn } from "./turn.ts";

const STEPS = ["Find out where the letters go", "Fix slugify, with a test", "Run its tests"];

const DROP_ACCENTS = ['.normalize("NFD")', '.replace(/\\p{Mark}/gu, "")'];
const SPELL_UMLAUTS = '.replace(/[äöü]/g, "$&e")';
const SPELL_AMPERSAND = '.replaceAll("&", " and ")';

const DROPPED: Choice = { label: "Drop the dots", description: "Käsespätzle becomes kasespatzle" };
const SPELLED: Choice = { label: "Add an e", description: "Käsespätzle becomes kaesespaetzle, as in German" };

const REFUSAL =
  "I can't do that. I'm a scripted demo, not a model, and I know two requests, both in Vibe's sample project:\n\n" +
  `- ${PLAIN_TASK}\n- Spell & as and\n\nChoose a real agent for anything else.\n`;

const ENDINGS = {
  passed: 'The tests pass. `slugify("Crème Brûlée")` now gives `creme-brulee`.\n',
  failed: "The tests still fail, and my script has no other fix.\n",
  denied: "I didn't run the tests, since you said no. The fix is in place, but I haven't tested it.\n",
};

interface Job {
  isAsked: (request: string, turn: Turn) => boolean;
  perform: (turn: Turn, request: string) => Promise<void>;
}

const JOBS: Job[] = [
  {
    // Once the fix is there, a comment on its lines or a check's output can mention accents without asking for it.
    isAsked: (request, turn) => (keepsAccents(turn) ? /drops accented letters/i : /accent/i).test(request),
    perform: keepAccents,
  },
  { isAsked: (request) => request.includes("Dead links: /"), perform: mendLinks },
  { isAsked: (request) => /ampersand|salt-and-pepper|&\W+(as|to|into|with)\W+and\b/i.test(request), perform: spellAnd },
];

/** Does each job that the request names, in the sample project, and refuses anything else. */
export async function perform(turn: Turn, texts: string[]): Promise<void> {
  // Later texts are Vibe's own, and quote the project's recent commits, which could be taken for tasks.
  const [request = ""] = texts;
  const inSample = turn.has(SOURCE_FILE) && turn.has(TEST_FILE);
  // Vibe says so when it wants an answer, a plan or a review.
  const mayEdit = !texts.some((text) => text.includes("Don't change any file"));
  const jobs = inSample && mayEdit ? JOBS.filter(({ isAsked }) => isAsked(request, turn)) : [];
  if (jobs.length === 0) return turn.say(REFUSAL);
  try {
    for (const job of jobs) await job.perform(turn, request);
  } catch (error) {
    if (!(error instanceof Misfit)) throw error;
    await turn.say(error.message);
  }
}

/** Breaks the blog's old links and doesn't notice, so that Vibe's check has something to catch. */
async function keepAccents(turn: Turn, request: string): Promise<void> {
  await turn.think("I should see how a title becomes an address before I change it.");
  await turn.plan(STEPS, 0);
  await turn.say("I'm a scripted demo agent, not a model, but my edits are real.\n");
  await turn.read(SOURCE_FILE);

  await turn.plan(STEPS, 1);
  if (keepsAccents(turn)) {
    await turn.say("The fix is already there, so only the tests are left.\n");
  } else {
    await turn.say("Accented letters turn into hyphens: `Crème` gives `cr-me`.\n");
    const umlauts = await chooseUmlauts(turn, request);
    await addRules(turn, umlauts === SPELLED ? [SPELL_UMLAUTS, ...DROP_ACCENTS] : DROP_ACCENTS);
  }
  await addTest(turn, "keeps accented letters", {
    "Crème Brûlée": "creme-brulee",
    Käsespätzle: turn.textOf(SOURCE_FILE).includes(SPELL_UMLAUTS) ? "kaesespaetzle" : "kasespatzle",
  });

  await turn.plan(STEPS, 2);
  const [command = "node --test"] = readConfig(turn.pathOf(CONFIG_FILE), ProjectConfig).checks ?? [];
  // The check itself would be allowed unasked, and the demo is to show a request.
  const result = await turn.run(`${command} ${TEST_FILE}`);
  if (result === "passed") await turn.plan(STEPS, STEPS.length);
  await turn.say(ENDINGS[result]);
}

async function chooseUmlauts(turn: Turn, request: string): Promise<Choice> {
  const choices = [DROPPED, SPELLED];
  // Vibe repeats an answer whose turn was cut short.
  const given = choices.find(({ label }) => request.includes(`→ ${label}`));
  if (given || !request.includes(INVITATION)) return given ?? DROPPED;
  const chosen = await turn.ask("How should ä, ö and ü be written in an address?", "Umlauts", choices);
  if (!chosen) await turn.say("You left it to me, so I'll drop the dots, like any other accent.\n");
  return chosen ?? DROPPED;
}

async function mendLinks(turn: Turn): Promise<void> {
  await turn.read(LINKS_FILE);
  await turn.say("I missed that: two posts have moved, and people have links to their old addresses.\n");
  await addRedirects(turn, { "cr-me-br-l-e": "Crème Brûlée", "k-sesp-tzle": "Käsespätzle" });
  await turn.say('The old addresses now lead to the same posts. Try the preview, or ask me to "Spell & as and".\n');
}

async function spellAnd(turn: Turn): Promise<void> {
  if (turn.textOf(SOURCE_FILE).includes(SPELL_AMPERSAND)) await turn.say("That rule is already there.\n");
  await addRules(turn, [SPELL_AMPERSAND]);
  await addTest(turn, "writes & as a word", { "Salt & Pepper": "salt-and-pepper" });
  // A sample that an earlier Vibe made has no blog.
  if (turn.has(BLOG_FILE)) await addRedirects(turn, { "salt-pepper-squid": "Salt & Pepper Squid" });
  await turn.say("`Salt & Pepper` now gives `salt-and-pepper`, and no old link is broken.\n");
}

function keepsAccents(turn: Turn): boolean {
  const source = turn.textOf(SOURCE_FILE);
  return DROP_ACCENTS.every((rule) => source.includes(rule));
}
