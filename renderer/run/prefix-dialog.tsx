import { useState, type ReactNode } from "react";
import { proposedPrefix, readPrefix, whyNotCovered } from "../../engine/contract/command-prefix.ts";
import { PREFIX_FORM } from "../../engine/contract/forms.ts";
import type { Run } from "../../engine/contract/run.ts";
import { seam } from "../connection/bridge.ts";
import { FormDialog } from "../ui/form-dialog.tsx";

export function PrefixDialog({ run, onClose }: { run: Run; onClose: () => void }): ReactNode {
  const { id: approval = "", command = "" } = run.approvals[0] ?? {};
  const [prefix, setPrefix] = useState(proposedPrefix(command) ?? "");
  const problem = whyNotCovered(readPrefix(prefix), command);
  return (
    <FormDialog
      {...PREFIX_FORM}
      submit={() => seam.call("approve", { run: run.id, approval, prefix })}
      canSubmit={!problem}
      onClose={onClose}
    >
      <div className="row">
        <input
          className="input mono grow"
          aria-label="Prefix"
          spellCheck={false}
          value={prefix}
          onChange={({ target }) => setPrefix(target.value)}
        />
        <code className="dim">…</code>
      </div>
      {problem && <small className="bad">{problem}</small>}
    </FormDialog>
  );
}
