import { z } from "zod";
import { Remembered } from "../../agents/remembered.ts";
import { requireAllowed, whyCommandsAreFixed } from "../../contract/decide.ts";
import { VibeError } from "../../contract/errors.ts";
import { isEffort, valueIn, type AgentOption } from "../../contract/offers.ts";
import type { Parsed } from "../../contract/operations.ts";
import { isInTurn } from "../../contract/parts/session.ts";
import { isWorking, type Run } from "../../contract/run.ts";
import type { Controls } from "../../contract/settings.ts";
import { withdraw } from "../../contract/transitions.ts";
import { RunId } from "../../contract/values.ts";
import { listNames } from "../../contract/wording.ts";
import { checkChoice } from "../../session/agent-choice.ts";
import { requireSettingsFit } from "../../tasks/settings.ts";
import type { CommandContext } from "../../workflows/work.ts";
import type { OwnerContext } from "./context.ts";

export async function setControls(
  { project, workspace, by, log, stop }: OwnerContext,
  { run: _run, ...controls }: Parsed<"set">,
): Promise<void> {
  const { run } = workspace.journal;
  requireAllowed(run, "set");
  if (Object.values(controls).every((value) => value === undefined))
    throw new VibeError(
      "invalid_input",
      "Name what to change: the model, the effort, an option, the permissions, the checks or the setup.",
    );
  const { model } = controls;
  if (model !== undefined) checkChoice(project.dataDir, { ...run.settings, model: model ?? undefined });
  // What a conversation offers is known once it is open, and depends on its model.
  if (run.session && model === undefined) requireOffered(run, controls);
  if (run.session && model && !run.settings.profile) {
    const values = new Remembered(project.dataDir, run.agent).models.map(({ id, name }) => ({ value: id, name }));
    if (values.length > 0) requireValue(run, "model", { values }, model);
  }
  if (!(controls.checks ?? controls.setup)) return log({ type: "settings_changed", ...controls, by });
  requireCommandsFit(run, controls);
  // A step that is under way would go on with the old commands. A turn has no use for them until it ends.
  if (isWorking(run) && !isInTurn(run)) await stop("agent");
  const now = workspace.journal.run;
  requireCommandsFit(now, controls);
  const gates = now.approvals.filter(({ kind }) => kind === "merge");
  const again = [
    { type: "checks_requested", setup: false, by: "vibe" } as const,
    ...withdraw(gates, "The checks have changed."),
  ];
  await log({ type: "settings_changed", ...controls, by }, ...(gates.length > 0 ? again : []));
}

function requireCommandsFit(run: Run, { checks = run.settings.checks, setup = run.settings.setup }: Controls): void {
  const refused = whyCommandsAreFixed(run);
  if (refused) throw VibeError.fromBody(refused);
  requireSettingsFit({ ...run.settings, checks, setup });
}

function requireOffered(run: Run, { effort, options = {} }: Controls): void {
  if (effort) requireValue(run, "effort", run.options.find(isEffort), effort);
  for (const [name, value] of Object.entries(options)) {
    if (value !== run.settings.options?.[name])
      requireValue(
        run,
        `option "${name}"`,
        run.options.find(({ id }) => id === name),
        value,
      );
  }
}

function requireValue(run: Run, what: string, option: Pick<AgentOption, "values"> | undefined, wanted: string): void {
  if (!option)
    throw new VibeError("invalid_input", `The agent of run ${run.id} offers no ${what} with its present model.`);
  if (valueIn(option, wanted) !== undefined) return;
  const offered = listNames(
    option.values.map(({ value }) => value),
    30,
  );
  throw new VibeError("invalid_input", `"${wanted}" is not on offer as the ${what}. Choose one of ${offered}.`);
}

export const CarryOn = z.object({ to: RunId });

/** The agent of a run that is done lets go of the conversation first. */
export async function carryOn(
  { workspace, log, stop }: CommandContext,
  { to }: z.infer<typeof CarryOn>,
): Promise<void> {
  if (workspace.journal.run.status === "done") await stop();
  await log({ type: "carried_on", to });
}
