import { Cpu, Shield } from "lucide-react";
import { useState, type ReactNode } from "react";
import { changedControls, controlsForm } from "../../engine/contract/forms.ts";
import { isEffort } from "../../engine/contract/offers.ts";
import { describeContext, describeUsageLimit, percentOf } from "../../engine/contract/parts/gauges.ts";
import type { Run } from "../../engine/contract/run.ts";
import type { Controls } from "../../engine/contract/settings.ts";
import type { Model } from "../../engine/contract/values.ts";
import { revealHidden } from "../../engine/contract/wording.ts";
import { seam } from "../connection/bridge.ts";
import { useAction, useAgentName, useOperation } from "../connection/queries.ts";
import { ModelChoice, OptionChoice } from "../task/agent-controls.tsx";
import { rememberChoices } from "../task/last-choices.ts";
import { permissionOptions } from "../task/options.ts";
import { Choice } from "../ui/choice.tsx";
import { FormDialog } from "../ui/form-dialog.tsx";
import { ActionButton } from "./action-button.tsx";
import { useRunAction } from "./actions.ts";

/** The agent's list is refreshed by each conversation that it opens. */
function useModels({ agent, session }: Run): Model[] {
  const { data } = useOperation("agents", {}, { version: session?.id ?? "kept" });
  return data?.find(({ id }) => id === agent)?.models ?? [];
}

async function setControls(run: Run, controls: Controls): Promise<void> {
  await rememberChoices(await seam.call("set", { run: run.id, ...controls }));
}

/** Under the follow-up: what the user changes most often. The dialog has the rest. */
export function RunControls({ run }: { run: Run }): ReactNode {
  const { settings, session } = run;
  const agent = useAgentName(run.agent);
  const model = settings.model ?? session?.model;
  const modelName = useModels(run).find(({ id }) => id === model)?.name ?? model;
  // Claude Code's "Default (recommended)" names no model, and leaves no room for the other controls.
  const who = revealHidden([agent, model !== "default" && modelName].filter(Boolean).join(" · "));
  const label = useRunAction(run, "controls")?.label;
  const effort = run.options.find(isEffort);
  const set = useAction((controls: Controls) => setControls(run, controls));
  return (
    <>
      <ActionButton run={run} action="controls" look="quiet" icon={Cpu} aria-label={label && `${who}: ${label}`}>
        {() => <span className="clip">{who}</span>}
      </ActionButton>
      {effort && (
        <OptionChoice
          option={effort}
          chosen={{ effort: settings.effort ?? effort.current }}
          onChange={(chosen) => set.run({ effort: chosen.effort || null })}
        />
      )}
      <Choice
        label="Permissions"
        value={settings.permissions}
        options={permissionOptions(settings.runner)}
        onChange={(permissions) => set.run({ permissions })}
      />
    </>
  );
}

export function Gauges({ run }: { run: Run }): ReactNode {
  const { context, usage_limit } = run;
  const limit = describeUsageLimit(run);
  return (
    <>
      {limit && <small className={usage_limit?.status === "fine" ? "dim" : "wait"}>{revealHidden(limit)}</small>}
      {context && (
        <small
          className="row dim fixed"
          title={`${context.used.toLocaleString("en")} of ${context.size.toLocaleString("en")} tokens`}
        >
          <span
            className="gauge"
            style={{ background: `conic-gradient(currentColor ${percentOf(context)}%, transparent 0)` }}
          />
          {describeContext(run)}
        </small>
      )}
    </>
  );
}

export function ControlsDialog({ run, onClose }: { run: Run; onClose: () => void }): ReactNode {
  const [edits, setEdits] = useState<Partial<Run["settings"]>>({});
  const chosen = { ...run.settings, ...edits };
  const change = (more: typeof edits): void => setEdits({ ...edits, ...more });
  const changed = changedControls(run.settings, {
    ...chosen,
    model: chosen.model?.trim() || null,
    effort: chosen.effort || null,
  });
  const isChanged = Object.values(changed).some((value) => value !== undefined);
  return (
    <FormDialog {...controlsForm(run)} submit={() => setControls(run, changed)} canSubmit={isChanged} onClose={onClose}>
      <div className="controls">
        <ModelChoice models={useModels(run)} model={chosen.model} onChange={(model) => change({ model })} />
        {run.options.map((option) => (
          <OptionChoice key={option.id} option={option} chosen={chosen} onChange={change} />
        ))}
        <Choice
          label="Permissions"
          icon={Shield}
          value={chosen.permissions}
          options={permissionOptions(run.settings.runner)}
          onChange={(permissions) => change({ permissions })}
        />
      </div>
      {run.session && !run.options.some(isEffort) && (
        <small className="dim">The agent offers no choice of effort with this model.</small>
      )}
    </FormDialog>
  );
}
