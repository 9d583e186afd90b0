import { RotateCw } from "lucide-react";
import { useState, type ReactNode } from "react";
import { describeNext, describeTiming, ScheduledSettings } from "../../engine/contract/schedules.ts";
import { seam } from "../connection/bridge.ts";
import { useOperation } from "../connection/queries.ts";
import { navigate } from "../state/route.ts";
import type { TaskValues } from "../task/task-values.ts";
import { Button } from "../ui/button.tsx";
import { FormDialog } from "../ui/form-dialog.tsx";
import { useNow } from "../ui/time.tsx";
import { refreshSchedules } from "./use-schedules.ts";

const USUAL = { "Every hour": "0 * * * *", "Every night": "0 2 * * *", Weekdays: "0 6 * * 1-5", Mondays: "0 6 * * 1" };

interface RepeatProps {
  values: TaskValues;
  /** The task as `create` would be given it. It throws if a field is wrong. */
  taskOf: () => { prompt: string };
  disabled: boolean;
  onAdded: () => void;
}

/** Makes a schedule of the task that the form holds. */
export function RepeatButton({ disabled, ...props }: RepeatProps): ReactNode {
  const [isOpen, setOpen] = useState(false);
  const { images, rivals, issue, pr, from, session, with_changes, at, after = [] } = props.values;
  const isOneTime =
    images.length + rivals.length + after.length > 0 || [issue, pr, from, session, with_changes, at].some(Boolean);
  const title = isOneTime
    ? "A schedule can't have images, a race, a start time, an issue, a pull request, an earlier conversation or your edits."
    : "Start this task regularly.";
  return (
    <>
      <Button look="quiet" icon={RotateCw} title={title} disabled={disabled || isOneTime} onClick={() => setOpen(true)}>
        Repeat…
      </Button>
      {isOpen && <RepeatDialog {...props} onClose={() => setOpen(false)} />}
    </>
  );
}

function RepeatDialog({
  taskOf,
  onAdded,
  onClose,
}: Omit<RepeatProps, "disabled"> & { onClose: () => void }): ReactNode {
  const [cron, setCron] = useState(USUAL.Mondays);
  const now = useNow(60_000);
  // A browser need not be in its server's zone.
  const when = { cron, time_zone: Intl.DateTimeFormat().resolvedOptions().timeZone };
  const { data: timing, error } = useOperation("timing", when);

  async function add(): Promise<void> {
    const task = taskOf();
    const settings = Object.entries(task).filter(([key]) => Object.hasOwn(ScheduledSettings.shape, key));
    const { id } = await seam.call("addSchedule", { ...Object.fromEntries(settings), ...when, prompt: task.prompt });
    onAdded();
    await refreshSchedules();
    navigate({ screen: "schedule", id });
  }

  return (
    <FormDialog
      title="Repeat this task"
      detail="Each time starts a new run with these settings. One that changes nothing ends by itself."
      action="Add schedule"
      submit={add}
      canSubmit={!error}
      onClose={onClose}
    >
      <label className="stack">
        Minute, hour, day, month and weekday, as in cron
        <input
          className="input mono"
          spellCheck={false}
          autoCapitalize="off"
          aria-invalid={Boolean(error)}
          value={cron}
          onChange={({ target }) => setCron(target.value)}
        />
      </label>
      <div className="row wrap">
        {Object.entries(USUAL).map(([label, usual]) => (
          <Button key={label} onClick={() => setCron(usual)}>
            {label}
          </Button>
        ))}
      </div>
      <output className={`cron-words ${error ? "bad" : "dim"}`}>
        {error?.message ?? (timing && `${describeTiming(timing)}. Next: ${describeNext(timing, now)}`)}
      </output>
    </FormDialog>
  );
}
