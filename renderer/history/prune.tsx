import { Calendar, HardDrive } from "lucide-react";
import { useState, type ReactNode } from "react";
import type { Pruning } from "../../engine/contract/history.ts";
import { count, describeLeftWorktree, formatBytes } from "../../engine/contract/wording.ts";
import { seam } from "../connection/bridge.ts";
import { useAction, useOperation } from "../connection/queries.ts";
import { useFeed } from "../state/runs.ts";
import { Button } from "../ui/button.tsx";
import { Choice } from "../ui/choice.tsx";
import { confirm } from "../ui/confirm.tsx";
import { Empty, Loaded, Notice } from "../ui/states.tsx";
import { showDone, showError } from "../ui/toasts.tsx";

const AGES = [
  ...["90", "30", "7"].map((days) => ({ value: days, label: `Done for ${days} days` })),
  { value: "0", label: "Every run that is done" },
];

export function Prune(): ReactNode {
  const [age, setAge] = useState("30");
  const preview = useOperation("prune", { older_than_days: Number(age), dry_run: true });
  const prune = useAction(async ({ runs, bytes }: Pruning) => {
    const detail = `The tool output and leftover worktrees of ${count(runs.length, "run")} are deleted for good. Timelines, diffs and undo still work.`;
    if (!(await confirm({ title: `Free ${formatBytes(bytes)}?`, detail, action: "Delete" }))) return;
    const freed = await seam.call("prune", { older_than_days: Number(age) });
    for (const warning of freed.warnings) showError(warning);
    showDone(`Freed ${formatBytes(freed.bytes)} from ${count(freed.runs.length, "run")}.`);
    await preview.refetch();
  });
  const { data } = preview;
  return (
    <>
      <p className="dim">
        Runs that are done still hold their tools' complete output, and sometimes a worktree. Pruning deletes those, and
        keeps the history and the work.
      </p>
      <div className="row wrap">
        <Choice look="plain" label="Age" icon={Calendar} value={age} options={AGES} onChange={setAge} />
        <span className="grow" />
        {data && data.runs.length > 0 && (
          <Button
            look="primary"
            disabled={preview.isPlaceholderData}
            busy={prune.pending}
            onClick={() => prune.run(data)}
          >
            Free {formatBytes(data.bytes)}
          </Button>
        )}
      </div>
      <Loaded query={preview} what="what can be freed">
        {({ runs, warnings }) => (
          <>
            {warnings.length > 0 && <Notice>{warnings.join("\n")}</Notice>}
            {runs.length > 0 ? (
              <Leftovers runs={runs} />
            ) : (
              <Empty icon={HardDrive} title="Nothing to free">
                {age === "0" ? "No run that is done" : `No run that has been done for ${age} days`} holds any.
              </Empty>
            )}
          </>
        )}
      </Loaded>
    </>
  );
}

function Leftovers({ runs }: { runs: Pruning["runs"] }): ReactNode {
  const known = useFeed((feed) => feed.runs);
  return (
    <section className="figures" aria-label="What would be freed" tabIndex={0}>
      <table>
        <thead>
          <tr>
            <th scope="col">Run</th>
            <th scope="col">Tool output</th>
            <th scope="col">Worktree</th>
          </tr>
        </thead>
        <tbody>
          {runs.map(({ id, trace_bytes, worktree_bytes }) => (
            <tr key={id}>
              <th scope="row" className="words">
                {id} · {known.get(id)?.title}
              </th>
              <td>{formatBytes(trace_bytes)}</td>
              <td>{describeLeftWorktree({ id, trace_bytes, worktree_bytes })}</td>
            </tr>
          ))}
        </tbody>
      </table>
    </section>
  );
}
