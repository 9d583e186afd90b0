// The earlier conversation that a task carries on.
import carried from "../../resources/prompts/carried-on.md?raw";
import { isQuestion, type Run } from "../contract/run.ts";
import { listNames } from "../contract/wording.ts";
import type { RunFolder } from "../store/layout.ts";
import { loadRun } from "../store/snapshot.ts";
import { fill } from "./template.ts";

/** Undefined if the run has no source, or that has been deleted. */
export async function sourceOf(
  { store }: RunFolder,
  { settings: { from } }: Run,
): Promise<{ folder: RunFolder; run: Run } | undefined> {
  const folder = from && store.runs(Number.parseInt(from)).find(({ id }) => id === from);
  const run = folder && (await loadRun(folder));
  return run ? { folder, run } : undefined;
}

/** Tells the agent how its files differ from those that it remembers. Undefined for a task that carries nothing on. */
export async function noteOnOrigin(folder: RunFolder, run: Run, cwd: string): Promise<string | undefined> {
  const { from, session, with_changes: hasEdits } = run.settings;
  if (!from && !session) return undefined;
  const source = (await sourceOf(folder, run))?.run;
  const seen = source && source.outcome !== "merged" ? source.brought_files : [];
  const gone =
    hasEdits && seen.length === run.brought_files.length
      ? []
      : seen.filter((file) => !run.brought_files.includes(file));
  const facts = [
    source &&
      !isQuestion(source) &&
      (source.outcome === "merged"
        ? "The change that you made has been merged."
        : "The change that you made is not in these files."),
    gone.length > 0 && `The user's uncommitted edits that you saw in ${listNames(gone)} are not in these files.`,
    session && !hasEdits && "Edits that were not committed are not in these files.",
    run.brought_files.length > 0 && "The user's uncommitted edits are in these files, as they are now.",
    !isQuestion(run) && source && isQuestion(source) && "You may now change files.",
  ];
  return fill(carried, { folder: cwd, base: run.base, facts: facts.filter(Boolean).join(" ") });
}
