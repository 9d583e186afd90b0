import { SquareArrowOutUpRight, Undo2 } from "lucide-react";
import type { ReactNode } from "react";
import { allows } from "../../engine/contract/decide.ts";
import type { Run } from "../../engine/contract/run.ts";
import { describeStatus } from "../../engine/contract/status.ts";
import { describeKept, keptNames } from "../../engine/contract/warnings.ts";
import { count, shortCommit } from "../../engine/contract/wording.ts";
import { revealHidden } from "../code/characters.ts";
import { seam, shell } from "../connection/bridge.ts";
import { useAction } from "../connection/queries.ts";
import { runCommand, useCommand } from "../state/commands.ts";
import { Button } from "../ui/button.tsx";
import { confirm } from "../ui/confirm.tsx";
import { CopyButton } from "../ui/copy.tsx";
import { Counts, StatusMark } from "../ui/marks.tsx";
import { Card } from "./card.tsx";

export function DoneCard({ run }: { run: Run }): ReactNode {
  const { id, base, changes, pull_request: pullRequest } = run;
  const isMerged = run.outcome === "merged";
  const undo = useAction(async () => {
    const detail = `A new commit on ${base} reverts what ${id} changed. No check runs on it, and your uncommitted edits are left alone.`;
    if (isMerged && !(await confirm({ title: `Undo the merge of ${id}?`, detail, action: "Undo the merge" }))) return;
    await seam.call("undo", { run: id });
  });
  const openLink = useAction((url: string) => shell.call("openLink", { url }));
  useCommand("undo", isMerged ? `Undo the merge of ${id}` : `Bring back run ${id}`, allows(run, "undo") && undo.run);

  const aside = changes.files > 0 && (
    <small className="row dim fixed">
      {count(changes.files, "file")}
      <Counts {...changes} />
    </small>
  );
  return (
    <Card
      title={isMerged ? `Merged into ${base}` : describeStatus(run)}
      tone="settled"
      icon={<StatusMark run={run} />}
      aside={aside}
    >
      {run.kept_files.map((kept) => (
        <div key={kept.folder} className="row dim">
          <span className="clip" title={describeKept(kept)}>
            Kept outside git: <code>{revealHidden(keptNames(kept))}</code>
          </span>
          <CopyButton what="their folder" text={kept.folder} />
        </div>
      ))}
      <div className="row wrap">
        <div className="whereabouts row dim">
          <Whereabouts run={run} />
        </div>
        {allows(run, "undo") && (
          <Button icon={Undo2} busy={undo.pending} onClick={() => undo.run()}>
            {isMerged ? "Undo" : "Bring back"}
          </Button>
        )}
        {pullRequest ? (
          <Button look="primary" icon={SquareArrowOutUpRight} onClick={() => openLink.run(pullRequest.url)}>
            View pull request
          </Button>
        ) : (
          <Button command="new_task" onClick={() => runCommand("new_task")}>
            New task
          </Button>
        )}
      </div>
    </Card>
  );
}

/** Where the run's work is now. */
function Whereabouts({ run }: { run: Run }): ReactNode {
  const { pull_request: pullRequest, revert_commit: revert, merged_commit: merged, kept_ref: ref } = run;
  const line = (lead: string, what: string, text: string, shown = text): ReactNode => (
    <>
      <span className="clip" title={text}>
        {lead} <code>{shown}</code>
      </span>
      <CopyButton what={what} text={text} />
    </>
  );
  if (pullRequest) return line("At", "address", pullRequest.url);
  if (revert) return line(`Undone on ${run.base} by commit`, "commit id", revert, shortCommit(revert));
  if (merged) return line("Landed as commit", "commit id", merged, shortCommit(merged));
  return ref ? line("The work is kept at", "ref", ref) : "Nothing was merged.";
}
