// Each log in `recorded/` came from a real run. The table beside it pins what every event does to the run, and the step
// that follows. `vitest -u` rewrites the tables: read the difference, and raise FOLD_VERSION if a field changed.
import { join } from "node:path";
import { expect, test } from "vitest";
import { FOLDER, LOG_NAMES, readLog } from "../../e2e/support/recorded.ts";
import { nextStep } from "./decide.ts";
import type { Envelope } from "./events.ts";
import { applyEvent } from "./fold.ts";
import type { Run } from "./run.ts";

/** These change with every event, or may in any version. */
const UNPINNED = ["seq", "updated_at", "active_ms", "progress", "fold_version"];

/** An object's keys are sorted, a commit is cut to 7 digits, and a long text to its start. */
function brief(value: unknown): string {
  return JSON.stringify(value, (_key, part) => {
    if (typeof part === "string") return /^[0-9a-f]{40}$/.test(part) ? part.slice(0, 7) : part.slice(0, 40);
    if (part?.constructor !== Object) return part;
    return Object.fromEntries(Object.entries(part).toSorted(([first], [second]) => (first < second ? -1 : 1)));
  });
}

function tableOf(envelopes: Envelope[]): string {
  let run: Run | undefined;
  const rows = envelopes.map((envelope) => {
    const before: Record<string, unknown> = run ?? {};
    run = applyEvent(run, envelope);
    const changes = Object.entries(run)
      .filter(([field, value]) => !UNPINNED.includes(field) && brief(value) !== brief(before[field] ?? null))
      .filter(([, value]) => value !== undefined)
      .map(([field, value]) => `    ${field} ${brief(value)}\n`);
    const step = run.status === "running" ? ` -> ${nextStep(run)?.step}` : "";
    return `${envelope.event.type}${step}\n${changes.toSorted().join("")}`;
  });
  return `${rows.join("")}active for ${run!.active_ms} ms\n`;
}

test.each(LOG_NAMES)("%s folds as pinned", async (name) => {
  await expect(tableOf(readLog(name))).toMatchFileSnapshot(join(FOLDER, `${name}.txt`));
});
