import { useState, type ReactNode } from "react";
import { allows } from "../../engine/contract/decide.ts";
import { changedCommands, checksForm, despiteChecksForm } from "../../engine/contract/forms.ts";
import type { Run } from "../../engine/contract/run.ts";
import { revealHidden } from "../../engine/contract/wording.ts";
import { seam } from "../connection/bridge.ts";
import { FormDialog } from "../ui/form-dialog.tsx";
import { ListField } from "../ui/list-field.tsx";

interface DialogProps {
  run: Run;
  onClose: () => void;
}

export function ChecksDialog({ run, onClose }: DialogProps): ReactNode {
  const [before] = useState(run.settings);
  const [checks, setChecks] = useState(before.checks);
  const [setup, setSetup] = useState(before.setup);
  const change = changedCommands(before, { checks, setup });
  const isStuck = run.reason_code === "checks_failed" || run.reason_code === "setup_failed";

  async function submit(): Promise<void> {
    const saved = await seam.call("set", { run: run.id, ...change });
    if (isStuck) await seam.call(allows(saved, "check") ? "check" : "resume", { run: run.id });
  }

  return (
    <FormDialog
      {...checksForm(run)}
      {...(isStuck && { action: "Save and try again" })}
      submit={submit}
      canSubmit={change !== undefined}
      onClose={onClose}
    >
      <fieldset className="labelled">
        <legend className="dim">Checks</legend>
        <ListField noun="check" example="npm test" entries={checks} onChange={setChecks} />
      </fieldset>
      <fieldset className="labelled">
        <legend className="dim">Setup</legend>
        <ListField noun="setup command" example="npm ci" entries={setup} onChange={setSetup} />
      </fieldset>
    </FormDialog>
  );
}

export function DespiteChecksDialog({ run, onClose }: DialogProps): ReactNode {
  const [commit] = useState(run.head ?? undefined);
  const [reason, setReason] = useState("");
  const [stopsAtGate, setStopsAtGate] = useState(false);
  const { title, detail, action } = despiteChecksForm(run);

  function submit(): Promise<Run> {
    const waiver = { run: run.id, commit, comment: reason.trim() || undefined };
    return stopsAtGate ? seam.call("waive", waiver) : seam.call("approve", { ...waiver, despite_checks: true });
  }

  return (
    <FormDialog
      title={title}
      detail={revealHidden(detail)}
      action={stopsAtGate ? "Go to the merge gate" : action}
      submit={submit}
      onClose={onClose}
    >
      <input
        className="input"
        aria-label="Why"
        placeholder="Why? (optional)"
        value={reason}
        onChange={({ target }) => setReason(target.value)}
      />
      <label className="row">
        <input type="checkbox" checked={stopsAtGate} onChange={({ target }) => setStopsAtGate(target.checked)} />
        Stop at the merge gate, to open a pull request or edit the message
      </label>
    </FormDialog>
  );
}
