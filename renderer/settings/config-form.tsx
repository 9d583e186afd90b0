import { Sparkles } from "lucide-react";
import type { ReactNode } from "react";
import { budgetFrom } from "../../engine/contract/budget.ts";
import { VibeError } from "../../engine/contract/errors.ts";
import { ignoredInProject, overriddenByProject } from "../../engine/contract/ignored-settings.ts";
import { Proposal, type Configuration } from "../../engine/contract/operations.ts";
import { UserConfig, type ConfigScope } from "../../engine/contract/settings.ts";
import { seam } from "../connection/bridge.ts";
import { refreshProject, useAction } from "../connection/queries.ts";
import { useCommand } from "../state/commands.ts";
import { useEdits } from "../state/use-edits.ts";
import { shortPath } from "../state/window.ts";
import { Button } from "../ui/button.tsx";
import { ClashNotice } from "../ui/clash-notice.tsx";
import { withoutBlanks } from "../ui/list-field.tsx";
import { UnsavedMark } from "../ui/marks.tsx";
import { Notice } from "../ui/states.tsx";
import { showDone } from "../ui/toasts.tsx";
import { ConfigFields, LISTS, type TypedConfig } from "./config-fields.tsx";
import { storableForges } from "./forge-settings.tsx";

const PURPOSES = { project: "Commit it to share these with your team.", user: "A project's own settings come first." };

export function ConfigForm({ scope, configuration }: { scope: ConfigScope; configuration: Configuration }): ReactNode {
  const { file, values: stored, problem } = configuration[scope];
  const form = useEdits<TypedConfig>(`settings/${scope}/`, stored);
  const { values: config, edited, change } = form;
  const ignored = ignoredIn(scope, configuration);

  const save = useAction(async () => {
    const byKey = (valueOf: (key: keyof UserConfig) => unknown): Record<string, unknown> =>
      Object.fromEntries(edited.map((key) => [key, valueOf(key as keyof UserConfig) ?? null]));
    const input = {
      scope,
      values: byKey((key) => storable(config, key)),
      expected: byKey((key) => Reflect.get(stored, key)),
    };
    const after = await seam.call("configure", input).finally(refreshProject);
    form.noteSaved(after[scope].values);
    const isIgnored = ignoredIn(scope, after).some((note) => edited.some((key) => note.includes(`"${key}`)));
    showDone(isIgnored ? "Saved, but part of it has no effect here." : "Settings saved. They apply to new runs.");
  }, `settings/${scope}`);
  const suggest = useAction(async () => {
    const proposal = await seam.call("propose", {});
    change((latest) => {
      const gaps = Proposal.keyof().options.filter((key) => !latest[key]?.length && proposal[key]?.length);
      if (gaps.length === 0) showDone("The project's files suggest nothing more.");
      return Object.fromEntries(gaps.map((key) => [key, proposal[key]]));
    });
  });
  const canSave = edited.length > 0 && form.clashes.length === 0 && !problem;
  useCommand("approve", "Save settings", canSave && save.run);

  if (problem)
    return (
      <div className="about">
        <Notice
          action={
            <Button look="quiet" onClick={() => void refreshProject()}>
              Read again
            </Button>
          }
        >
          {problem}
        </Notice>
      </div>
    );
  return (
    <>
      <p className="about dim">
        Kept in <code className="verbatim">{scope === "project" ? ".vibe/config.json" : shortPath(file)}</code>.{" "}
        {PURPOSES[scope]}
      </p>
      <ConfigFields scope={scope} config={config} change={change} />
      <div className="save-bar row wrap">
        {ignored.length > 0 && <Notice>{ignored.join("\n")}</Notice>}
        {!save.pending && <ClashNotice what="the file" form={form} stored={stored} />}
        {scope === "project" && (
          <Button look="quiet" icon={Sparkles} busy={suggest.pending} onClick={() => suggest.run()}>
            Suggest from the project's files
          </Button>
        )}
        <span className="grow" />
        {edited.length > 0 && <UnsavedMark />}
        {edited.length > 0 && <Button onClick={() => form.drop(edited)}>Undo edits</Button>}
        <Button look="primary" command="approve" disabled={!canSave} busy={save.pending} onClick={() => save.run()}>
          Save
        </Button>
      </div>
    </>
  );
}

/** Each note has its key in quotes. */
function ignoredIn(scope: ConfigScope, { user, project }: Configuration): string[] {
  if (scope === "project") return ignoredInProject(user.values, project.values);
  const keys = overriddenByProject(user.values, project.values).map((key) => `"${key}"`);
  return keys.length > 0 ? [`This project has its own ${keys.join(", ")}, so yours has no effect in it.`] : [];
}

/** Undefined removes the key from the file. An empty `gates` is kept, since it means something. */
function storable(config: TypedConfig, key: keyof UserConfig): unknown {
  const value = config[key];
  if (key === "budget") return config.budget && budgetFrom(config.budget);
  if (key === "forges") return storableForges(config.forges);
  if (key === "concurrency" && value !== undefined) {
    const { data } = UserConfig.shape.concurrency.safeParse(Number(value));
    if (!data) throw new VibeError("invalid_input", "Runs at once: Give a whole number from 1 to 256.");
    return data;
  }
  if (typeof value === "string") return value.trim() || undefined;
  const list = LISTS.find((other) => other.key === key);
  const entries = list && withoutBlanks(config[list.key] ?? []);
  return entries ? (entries.length > 0 ? entries : undefined) : value;
}
