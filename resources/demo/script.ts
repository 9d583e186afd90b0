import { existsSync } from "node:fs";
import { ProjectConfig } from "../../engine/contract/settings.ts";
import { readConfig } from "../../engine/system/config-file.ts";
import { CONFIG_FILE, SAMPLE_TASK, SOURCE_FILE, TEST_FILE } from "./sample.ts";
import type { Turn } from "./turn.ts";

const STEPS = ["Find out why the test fails", "Fix slugify", "Run the tests"];

const FIX_BEFORE = "    .toLowerCase()\n";
const FIX = '    .normalize("NFD")\n    .replace(/\\p{Mark}/gu, "")\n';

const REFUSAL =
  "I can't do that. I'm a scripted demo, not a model: all I can do is fix the failing test in Vibe's sample " +
  "project. Choose a real agent for anything else.\n";

const ENDINGS = {
  passed: 'The tests pass. `slugify("Crème Brûlée")` now gives `creme-brulee`.\n',
  failed: "The tests still fail, and my script has no other fix.\n",
  denied: "I didn't run the tests, since you said no. The fix is in place, but I haven't tested it.\n",
};

/** Fixes the sample project's failing test, and refuses anything else. */
export async function perform(turn: Turn, request: string): Promise<void> {
  const inSample = [SOURCE_FILE, TEST_FILE].every((file) => existsSync(turn.pathOf(file)));
  if (!inSample || !request.includes(SAMPLE_TASK)) return turn.say(REFUSAL);

  await turn.think("The test says what is expected, so I should read it before the code.");
  await turn.plan(STEPS, 0);
  await turn.say("I'm a **scripted** demo agent, not a model, but my edits and commands are real.\n");
  await turn.read(TEST_FILE);
  const source = await turn.read(SOURCE_FILE);

  await turn.plan(STEPS, 1);
  if (source.includes(FIX)) {
    await turn.say("The fix is already there, so only the tests are left.\n");
  } else if (source.includes(FIX_BEFORE)) {
    await turn.say(
      "The test expects `creme-brulee`, but every letter outside `a-z` becomes a hyphen. The fix has two steps:\n\n" +
        '1. Split each letter from its accent with `normalize("NFD")`.\n' +
        "2. Drop the accents.\n",
    );
    await turn.edit(SOURCE_FILE, source, source.replace(FIX_BEFORE, FIX + FIX_BEFORE));
  } else {
    return turn.say(`I can't go on: \`${SOURCE_FILE}\` has changed, and my script no longer fits it.\n`);
  }

  await turn.plan(STEPS, 2);
  await turn.say("Now the tests.\n");
  const [command = "node --test"] = readConfig(turn.pathOf(CONFIG_FILE), ProjectConfig).checks ?? [];
  // The check itself would be allowed unasked, and the demo is to show a request.
  const result = await turn.run(`${command} ${TEST_FILE}`);
  if (result === "passed") await turn.plan(STEPS, STEPS.length);
  await turn.say(ENDINGS[result]);
}
