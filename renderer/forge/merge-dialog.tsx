import { useState, type ReactNode } from "react";
import { MERGE_METHOD_NAMES } from "../../engine/contract/forge-wording.ts";
import type { MergeMethod } from "../../engine/contract/forge.ts";
import { mergePullRequestForm } from "../../engine/contract/forms.ts";
import type { Run } from "../../engine/contract/run.ts";
import { revealHidden, shortCommit } from "../../engine/contract/wording.ts";
import { seam } from "../connection/bridge.ts";
import { FormDialog } from "../ui/form-dialog.tsx";
import { useFollowing } from "./use-following.ts";

export function MergeDialog({ run, onClose }: { run: Run; onClose: () => void }): ReactNode {
  const { title, detail, action } = mergePullRequestForm(run);
  // What is merged is the commit that the user saw, and not one that arrives while this is open.
  const [commit] = useState(run.pull_request?.commit);
  const following = useFollowing(run);
  const methods = following.data?.merge_methods ?? [];
  const [chosen, setChosen] = useState<MergeMethod>();
  const method = methods.find((each) => each === chosen) ?? methods[0];
  return (
    <FormDialog
      title={revealHidden(title)}
      detail={revealHidden(detail)}
      action={action}
      canSubmit={!following.isPending}
      submit={() => seam.call("mergePullRequest", { run: run.id, method, commit })}
      onClose={onClose}
    >
      {methods.length > 0 && (
        <fieldset className="turns" aria-label="How to merge">
          {methods.map((each) => (
            <label key={each} className="option">
              <input type="radio" name="method" checked={each === method} onChange={() => setChosen(each)} />
              {MERGE_METHOD_NAMES[each]}
            </label>
          ))}
        </fieldset>
      )}
      {commit && (
        <small className="dim">
          The branch is at <code>{shortCommit(commit)}</code>. If it has moved by then, nothing is merged.
        </small>
      )}
    </FormDialog>
  );
}
