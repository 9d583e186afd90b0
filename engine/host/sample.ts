import { existsSync, mkdirSync, readFileSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { SAMPLE_FILES } from "../../resources/demo/files.ts";
import { CONFIG_FILE, SAMPLE_AGENT, SERVER_FILE } from "../../resources/demo/sample.ts";
import { systemCode } from "../contract/errors.ts";
import type { ProjectConfig } from "../contract/settings.ts";
import { Git, NO_MAINTENANCE } from "../git/git.ts";
import type { Environment } from "../system/environment.ts";
import { ensureFile, ifExists } from "../system/files.ts";
import { system } from "../system/os/index.ts";
import type { Host } from "./host.ts";

/** The repository's own, so that it works whatever the user's git config has or lacks. */
const GIT_CONFIG = `[user]
	name = Vibe Demo
	email = demo@vibe.invalid
[commit]
	gpgSign = false
[core]
	autocrlf = false
	hooksPath = ${system.files.nowhere}
`;

/** Makes a new small repository for the demo agent to work in, and gives its root. */
export async function createSampleProject({ dataDir, env }: Pick<Host, "dataDir" | "env">): Promise<string> {
  const root = newFolder(join(dataDir, "samples"));
  const node = nodeCommand(env);
  const config: ProjectConfig = {
    agent: SAMPLE_AGENT,
    base: "main",
    gates: ["merge"],
    // Before Node 23 a pipe gets TAP, whose last lines say nothing of a failure.
    checks: [`${node} --test --test-reporter=spec`],
    tests: ["*.test.js"],
    dev: `${node} ${SERVER_FILE}`,
    // The commands are written for this shell, whichever the user has chosen.
    shell: system.programs.basicShell.command,
    setup: [],
    copy: [],
  };
  const files = { ...SAMPLE_FILES, [CONFIG_FILE]: `${JSON.stringify(config, null, 2)}\n` };
  try {
    for (const [name, text] of Object.entries(files)) {
      mkdirSync(dirname(join(root, name)), { recursive: true });
      writeFileSync(join(root, name), text);
    }
    const git = new Git(root, env);
    await git.run(["init", "--initial-branch=main"]);
    writeFileSync(join(root, ".git", "config"), GIT_CONFIG, { flag: "a" });
    await git.run(["add", "--force", "."]);
    await git.run([...NO_MAINTENANCE, "commit", "--message", "Start the blog"]);
  } catch (error) {
    rmSync(root, { recursive: true, force: true });
    throw error;
  }
  return root;
}

/** The same sample at every start of a server, since a browser comes back to it. It is made if it isn't there. */
export async function servedSampleProject(host: Pick<Host, "dataDir" | "env">): Promise<string> {
  const pointer = join(host.dataDir, "samples", "served.txt");
  const name = ifExists(() => readFileSync(pointer, "utf8").trim());
  const earlier = name && join(dirname(pointer), name);
  if (earlier && existsSync(join(earlier, ".git"))) return earlier;
  const root = await createSampleProject(host);
  ensureFile(pointer, `${basename(root)}\n`);
  return root;
}

/** An earlier sample may hold the user's own experiments, so it is never written over. */
function newFolder(parent: string): string {
  mkdirSync(parent, { recursive: true });
  for (let number = 1; ; number += 1) {
    const folder = join(parent, number === 1 ? "sample" : `sample-${number}`);
    try {
      mkdirSync(folder);
      return realpathSync.native(folder);
    } catch (error) {
      if (systemCode(error) !== "EEXIST") throw error;
    }
  }
}

/** Someone who installed only the desktop app has no `node`, but the app's binary can act as one. */
function nodeCommand(env: Environment): string {
  if (env.PATH && system.programs.find("node", env)) return "node";
  return system.programs.basicShell.lineFor(process.execPath, "ELECTRON_RUN_AS_NODE", "1");
}
