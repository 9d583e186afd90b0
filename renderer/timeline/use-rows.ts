import { useEffect, useState } from "react";
import { messageOf } from "../../engine/contract/errors.ts";
import type { Run } from "../../engine/contract/run.ts";
import type { Row } from "../../engine/contract/timeline/rows.ts";
import { seam } from "../connection/bridge.ts";
import { RowList } from "./row-list.ts";

interface Rows {
  /** Undefined until the stored events are read, so that a run opens at its end. */
  rows?: Row[];
  error?: string;
}

/** A run with many more events than this is shown from its end first, while the rest is read. */
const TAIL_EVENTS = 500;

/** A run's timeline, rebuilt from its first event and then live. */
export function useRows(run: Run): Rows & { retry: () => void } {
  const [state, setState] = useState<Rows>({});
  const [attempt, setAttempt] = useState(0);
  const [opened] = useState(run);

  useEffect(() => {
    const controller = new AbortController();
    void follow(opened, controller.signal, setState);
    return () => controller.abort();
  }, [opened, attempt]);

  return { ...state, retry: () => setAttempt(attempt + 1) };
}

async function follow(run: Run, signal: AbortSignal, show: (state: Rows) => void): Promise<void> {
  const timeline = new RowList();
  try {
    if (run.seq > TAIL_EVENTS * 4) {
      const rows = await tailOf(run);
      if (!signal.aborted) show({ rows });
    }
    for await (const batch of seam.subscribe(run.id, 0, signal)) {
      for (const envelope of batch) timeline.add(envelope);
      if ((batch.at(-1)?.seq ?? 0) >= run.seq) show({ rows: timeline.snapshot() });
    }
    if (!signal.aborted) show({ error: "The window lost touch with this run." });
  } catch (error) {
    show({ error: messageOf(error) });
  }
}

async function tailOf(run: Run): Promise<Row[]> {
  const tail = RowList.ofLatest(await seam.call("events", { run: run.id, after: run.seq - TAIL_EVENTS }), run);
  // Keys of their own keep these rows' measured heights from being taken for those of the first rows of the whole.
  const rows = tail.snapshot().map((row) => ({ ...row, key: -2 - row.key }));
  return [{ key: -1, type: "note", icon: "agent", text: "Loading what came earlier…" }, ...rows];
}
