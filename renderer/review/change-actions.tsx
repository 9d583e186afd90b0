import { SquareArrowOutUpRight, Undo2 } from "lucide-react";
import type { ReactNode } from "react";
import { allows } from "../../engine/contract/decide.ts";
import { isPlainFile } from "../../engine/contract/file-modes.ts";
import { describeTaken } from "../../engine/contract/file-wording.ts";
import { whyOnlyShown } from "../../engine/contract/later.ts";
import type { ChangedFile, Diff } from "../../engine/contract/operations.ts";
import type { Run } from "../../engine/contract/run.ts";
import { seam } from "../connection/bridge.ts";
import { refreshProject, useAction } from "../connection/queries.ts";
import { useEditor } from "../files/use-editor.ts";
import { Button, IconButton } from "../ui/button.tsx";

interface ChangeActionsProps {
  run: Run;
  diff: Diff;
  file: ChangedFile;
  /** Names a hunk, in place of the whole file. */
  line?: number;
}

/** One edit of a run's files at a time. */
export function editScopeOf(run: Run): string {
  return `${run.uuid}/take-back`;
}

export function ChangeActions({ run, diff: { from, to }, file, line }: ChangeActionsProps): ReactNode {
  const { path } = file;
  const openInEditor = useEditor(run, path);
  const takeBack = useAction(async () => {
    // A refusal may be for an edit that no event told of, which the user must then see.
    await seam.call("takeBack", { run: run.id, from: from ?? "", to: to ?? "", path, line }).catch((error: unknown) => {
      void refreshProject();
      throw error;
    });
  }, editScopeOf(run));
  // A stranger's commits are not in the worktree while the run asks about them.
  if (run.approvals[0]?.kind === "trust") return null;
  const label = `Take back ${describeTaken({ path, line })}`;
  return (
    <span className="change-actions row fixed">
      {allows(run, "takeBack") && !whyOnlyShown(run) && (
        <Button
          look="quiet"
          icon={Undo2}
          aria-label={label}
          title={label}
          busy={takeBack.pending}
          onClick={() => takeBack.run()}
        >
          <span className="roomy-only">Take back</span>
        </Button>
      )}
      {openInEditor && isPlainFile(file.mode) && (
        <IconButton
          icon={SquareArrowOutUpRight}
          label={`Open ${path} in editor${line === undefined ? "" : ` at line ${line}`}`}
          onClick={() => openInEditor(line)}
        />
      )}
    </span>
  );
}
