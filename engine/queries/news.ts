import { isNews, type RunStory } from "../contract/digest.ts";
import type { Envelope } from "../contract/events.ts";
import type { Run } from "../contract/run.ts";
import type { Store } from "../store/layout.ts";
import { LogReader } from "../store/log-reader.ts";

/** By a run's UUID. A screen asks again and again, and a night's log is long, so only what is new in it is read. */
const alreadyRead = new WeakMap<Store, Map<string, { seq: number; events: Envelope[] }>>();

/** The events for a digest, of those runs that have changed since a time. */
export async function storiesSince(store: Store, runs: Run[], since: string): Promise<RunStory[]> {
  const known = alreadyRead.get(store) ?? new Map<string, { seq: number; events: Envelope[] }>();
  alreadyRead.set(store, known);
  const changed = new Map(
    runs.filter((run) => Date.parse(run.updated_at) > Date.parse(since)).map((run) => [run.id, run]),
  );
  const stories: RunStory[] = [];
  for (const folder of store.runs()) {
    const run = changed.get(folder.id);
    if (!run) continue;
    let { seq, events } = known.get(run.uuid) ?? { seq: 0, events: [] };
    if (seq < run.seq) {
      for await (const batch of (await LogReader.near(folder, seq)).read(seq)) {
        events = [...events, ...batch.filter(isNews)];
        seq = batch.at(-1)?.seq ?? seq;
      }
      known.set(run.uuid, { seq, events });
    }
    stories.push({ run, events: events.filter((envelope) => envelope.seq <= run.seq) });
  }
  return stories;
}
