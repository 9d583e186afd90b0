import { text } from "node:stream/consumers";
import { findHook } from "../../git/hooks.ts";
import { asConfigured } from "../../git/wary.ts";
import { enterSetUp } from "../prepare.ts";
import type { CommandResult, Processes } from "../processes.ts";
import type { Workspace } from "../workspace.ts";
import { assignments } from "./remote-shell.ts";
import common from "./scripts/clone.sh?raw";
import commit from "./scripts/commit.sh?raw";

const JUDGES = ["pre-commit", "prepare-commit-msg", "commit-msg"];

/**
 * Runs the commit hooks on the runner, since the change may have written them or what they run. Undefined if there are none.
 * The message is the one that they leave, and empty if none of them got to read it.
 */
export async function runCommitHooks(
  workspace: Workspace,
  processes: Processes,
  message: string,
): Promise<{ result: CommandResult; message: string } | undefined> {
  const { journal, home, worktree } = workspace;
  const plain = asConfigured(home.git, worktree);
  if (!(await Promise.all(JUDGES.map((name) => findHook(home.git, plain, name)))).some(Boolean)) return undefined;
  const ground = await enterSetUp(workspace, processes);
  await workspace.venue.renewHooks();
  const { head, base_commit, uuid } = journal.run;
  const variables = {
    clone: ground.cwd,
    head: head ?? "",
    parent: base_commit ?? "",
    branch: worktree.branch,
    message,
  };
  const args = ["-c", `${assignments(variables)}${common}${commit}`];
  const result = await processes.call(journal.nextId("c"), "git commit", { command: "sh", args });
  const reading = {
    command: "head",
    args: ["-c", "1000000", `${ground.cwd}.git/VIBE_VERDICT`],
    env: {},
    cwd: ground.cwd,
  };
  const reader = ground.start(reading, uuid);
  const [verdict, { code }] = await Promise.all([text(reader.pipes.stdout), reader.exited]).finally(() =>
    reader.stop(),
  );
  if (code === null) throw workspace.venue.loss;
  return { result, message: verdict };
}
