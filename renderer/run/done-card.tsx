import { Eye, SquareArrowOutUpRight, Undo2 } from "lucide-react";
import type { ReactNode } from "react";
import { howToOpen, pullRequestName } from "../../engine/contract/forge-wording.ts";
import { remoteBranchOf } from "../../engine/contract/parts/published.ts";
import type { Run } from "../../engine/contract/run.ts";
import { describeStatus } from "../../engine/contract/status.ts";
import { describeKept, keptNames } from "../../engine/contract/warnings.ts";
import { revealHidden, shortCommit } from "../../engine/contract/wording.ts";
import { shell } from "../connection/bridge.ts";
import { useAction } from "../connection/queries.ts";
import { runCommand } from "../state/commands.ts";
import { hrefOf } from "../state/route.ts";
import { Button } from "../ui/button.tsx";
import { CopyButton } from "../ui/copy.tsx";
import { StatusMark } from "../ui/marks.tsx";
import { ActionButton } from "./action-button.tsx";
import { Card, ChangeSize } from "./card.tsx";

export function DoneCard({ run }: { run: Run }): ReactNode {
  const { base, changes, pull_request: pullRequest } = run;
  const isMerged = run.outcome === "merged";
  const openLink = useAction((url: string) => shell.call("openLink", { url }));
  const isOnForge = pullRequest !== null && run.outcome !== "discarded";
  const link = pullRequest ? isOnForge && pullRequest.url : run.outcome === "pushed" && remoteBranchOf(run)?.link;
  const advice = run.outcome === "pushed" && howToOpen(run);

  return (
    <Card
      title={isMerged ? `Merged into ${run.parent ?? base}` : describeStatus(run)}
      tone="settled"
      icon={<StatusMark run={run} />}
      aside={changes.files > 0 && <ChangeSize changes={changes} />}
    >
      {isMerged && isOnForge && (
        <p className="dim">
          The forge merged {pullRequestName(run)}. Pull to get it in your own <code>{base}</code>.
        </p>
      )}
      {advice && <p className="dim verbatim">{revealHidden(advice)}</p>}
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
        <ActionButton run={run} action="undo" icon={Undo2} />
        <ActionButton run={run} action="follow" icon={Eye} />
        {link ? (
          <Button look="primary" icon={SquareArrowOutUpRight} onClick={() => openLink.run(link)}>
            {pullRequest ? "View pull request" : "Open the request"}
          </Button>
        ) : run.parent ? (
          <a className="button" href={hrefOf({ screen: "run", run: run.parent })}>
            Back to {run.parent}
          </a>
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
        {lead} <code>{revealHidden(shown)}</code>
      </span>
      <CopyButton what={what} text={text} />
    </>
  );
  const pushed = run.outcome === "pushed" && remoteBranchOf(run)?.name;
  if (pullRequest && run.outcome === "pull_request") return line("At", "address", pullRequest.url);
  if (pushed) return line("On branch", "branch name", pushed);
  if (revert) return line(`Undone on ${run.base} by commit`, "commit id", revert, shortCommit(revert));
  if (merged) return line("Landed as commit", "commit id", merged, shortCommit(merged));
  return ref && run.outcome !== "unchanged" ? line("The work is kept at", "ref", ref) : "Nothing was merged.";
}
