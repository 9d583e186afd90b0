import type { ReactNode } from "react";
import { SANDBOX } from "../../engine/contract/runners.ts";
import type { SandboxConfig } from "../../engine/contract/sandbox.ts";
import { seam } from "../connection/bridge.ts";
import { refreshProject, useAction } from "../connection/queries.ts";
import { Field } from "../settings/field.tsx";
import { useCommand } from "../state/commands.ts";
import { useEdits } from "../state/use-edits.ts";
import { Button } from "../ui/button.tsx";
import { ClashNotice } from "../ui/clash-notice.tsx";
import { ListField, withoutBlanks } from "../ui/list-field.tsx";
import { UnsavedMark } from "../ui/marks.tsx";
import { showDone } from "../ui/toasts.tsx";
import { forgetTest } from "./runner-tests.ts";

const LISTS = [
  {
    key: "domains",
    title: "Sandbox domains",
    about: "What it may reach, beside the agent's provider and the package registries.",
    noun: "domain",
    example: "example.com",
  },
  {
    key: "write",
    title: "Sandbox writes",
    about: "What it may write, beside the run's own files.",
    noun: "folder",
    example: "~/.cache/pip",
  },
  {
    key: "read",
    title: "Sandbox reads",
    about: "What it may read in your home folder, beside programs.",
    noun: "path",
    example: "~/shared-libraries",
  },
] as const;

/** What a run in the sandbox may do beyond the usual. */
export function SandboxForm({ stored }: { stored: SandboxConfig | undefined }): ReactNode {
  const form = useEdits<SandboxConfig>("settings/sandbox/", stored ?? {});
  const { values, edited, change } = form;
  const save = useAction(async () => {
    const lists = LISTS.map(({ key }) => [key, withoutBlanks(values[key] ?? [])] as const);
    const entries = lists.filter(([, list]) => list.length > 0);
    const sandbox = entries.length > 0 ? Object.fromEntries(entries) : null;
    const input = { scope: "user", values: { sandbox }, expected: { sandbox: stored ?? null } } as const;
    const after = await seam.call("configure", input).finally(refreshProject);
    form.noteSaved(after.user.values.sandbox ?? {});
    forgetTest(SANDBOX);
    showDone("Sandbox saved.");
  });
  const canSave = edited.length > 0 && form.clashes.length === 0;
  useCommand("approve", "Save settings", canSave && save.run);
  return (
    <section className="sandbox-form" aria-label="Sandbox">
      {LISTS.map(({ key, title, about, ...words }) => (
        <Field key={key} title={title} about={about}>
          <ListField {...words} entries={values[key] ?? []} onChange={(entries) => change({ [key]: entries })} />
        </Field>
      ))}
      {edited.length > 0 && (
        <div className="save-bar row wrap">
          {!save.pending && <ClashNotice what="the file" form={form} stored={stored ?? {}} />}
          <span className="grow" />
          <UnsavedMark />
          <Button onClick={() => form.drop(edited)}>Undo edits</Button>
          <Button look="primary" command="approve" disabled={!canSave} busy={save.pending} onClick={() => save.run()}>
            Save
          </Button>
        </div>
      )}
    </section>
  );
}
