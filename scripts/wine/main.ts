// Tries the built CLI on Node for Windows, under Wine: npm run wine -- NODE_FOLDER [PART_OF_A_TRIAL'S_NAME]
import { setup as buildFixtures } from "../../e2e/support/build-fixtures.ts";
import { Machine } from "./machine.ts";
import { TRIALS } from "./trials.ts";

async function main(nodeFolder: string | undefined, only = ""): Promise<void> {
  const machine = new Machine(nodeFolder);
  process.once("exit", () => machine.close()).once("SIGINT", () => process.exit(130));
  await Promise.all([buildFixtures(), machine.boot()]);
  for (const [name, trial] of Object.entries(TRIALS).filter(([each]) => each.includes(only))) {
    try {
      await trial(machine);
      console.log(`ok      ${name}`);
    } catch (error) {
      console.log(`FAILED  ${name}\n`, error);
      process.exitCode = 1;
    }
  }
}

await main(process.argv[2], process.argv[3]).catch((error: Error) => {
  console.error(error.message);
  process.exitCode = 1;
});
process.exit();
