import { messageOf } from "../../contract/errors.ts";
import type { EventOf } from "../../contract/events.ts";
import { failingChecks } from "../../contract/stages/checks.ts";
import { commandInBrief } from "../../contract/wording.ts";
import { commitTree } from "../../git/commit.ts";
import { treeWith } from "../../git/scratch-index.ts";
import type { Workspace } from "../../workspace/workspace.ts";
import { tryOnBase, withTrials } from "../common/trial.ts";
import { changedTests } from "../common/evidence.ts";

type Verdict = Pick<EventOf<"tests_tried">, "fail" | "detail">;

/** Finds out whether a check fails on the base once that has the change's tests, and no other part of it. */
export async function tryTests(workspace: Workspace, signal: AbortSignal): Promise<void> {
  const verdict = await verdictOn(workspace, signal).catch((error: unknown) => ({
    fail: null,
    detail: messageOf(error),
  }));
  // The change may be another by now.
  signal.throwIfAborted();
  await workspace.journal.write({ type: "tests_tried", ...verdict });
}

/** A linter can refuse a test that it never ran. */
export function isAboutStyle(command: string): boolean {
  return (
    /lint|fmt\b|\b(format|prettier|biome|ruff|clippy|flake8|black|rubocop)\b/.test(command) &&
    !/test|spec/.test(command)
  );
}

/** A check that fails on the base anyway, or with the change, proves nothing, so the next is tried. */
async function verdictOn(workspace: Workspace, signal: AbortSignal): Promise<Verdict> {
  const { journal, git } = workspace;
  const { run } = journal;
  const base = run.base_commit ?? "";
  const commit = await commitTree(
    git,
    await treeWith(git, base, await changedTests(git, run)),
    [base],
    "Only the tests",
  );
  const failing = failingChecks(run).map(({ command }) => command);
  const left = run.settings.checks.filter((command) => !failing.includes(command) && !isAboutStyle(command));
  let doubt = failing[0] ? `${commandInBrief(failing[0])} fails with the change too` : null;
  if (left.length === 0) doubt ??= "no check looks as if it runs them";
  while (left.length > 0) {
    const stop = await withTrials(workspace, signal, commit, async (tryCheck) => {
      for (let command = left.shift(); command; command = left.shift()) {
        const passed = await tryCheck(command);
        if (!passed) return { command, passed };
      }
      return undefined;
    });
    if (!stop) break;
    const name = commandInBrief(stop.command);
    if (stop.passed === null) return { fail: null, detail: `${name} could not be run on ${run.base}` };
    const onBase = await tryOnBase(workspace, stop.command, signal);
    if (onBase) return { fail: true, detail: stop.command };
    doubt ??=
      onBase === null ? `${name} could not be run on ${run.base}` : `${name} fails on ${run.base} without them too`;
  }
  return { fail: doubt ? null : false, detail: doubt };
}
