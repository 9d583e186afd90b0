import { dequal } from "dequal";
import type { ReactNode } from "react";
import { ProfileName } from "../../engine/contract/agents.ts";
import { parseInput, VibeError } from "../../engine/contract/errors.ts";
import { seam } from "../connection/bridge.ts";
import { refreshProject, useAction, useOperation } from "../connection/queries.ts";
import { useCommand } from "../state/commands.ts";
import { agentOptions } from "../task/options.ts";
import { Button } from "../ui/button.tsx";
import { Choice, type Option } from "../ui/choice.tsx";
import { confirm } from "../ui/confirm.tsx";
import { focusOnMount } from "../ui/keys.tsx";
import { ListField } from "../ui/list-field.tsx";
import { showDone } from "../ui/toasts.tsx";
import { Field } from "./field.tsx";
import { profileOf, useProfileForm, type KeySource, type OpenProfile, type ProfileDraft } from "./profile-draft.ts";

const KEY_SOURCES: Option<KeySource>[] = [
  { value: "none", label: "No key" },
  { value: "env", label: "From a variable", hint: "One in the environment that Vibe started with." },
  { value: "command", label: "From a command", hint: "The first line that it prints, as from a password manager." },
  { value: "stored", label: "Stored by Vibe", hint: "In a file that only you can read." },
];

const KEY_FIELDS = {
  env: { "aria-label": "Key variable", placeholder: "WORK_API_KEY" },
  command: { "aria-label": "Key command", placeholder: "pass show work/api-key" },
  stored: { "aria-label": "Key", placeholder: "Paste the key", type: "password" },
};

export function ProfileForm({ profile, draft }: OpenProfile): ReactNode {
  const agents = useOperation("project", {}).data?.agents.filter(({ scripted }) => !scripted) ?? [];
  const change = (more: Partial<ProfileDraft>): void =>
    useProfileForm.setState({ open: { profile, draft: { ...draft, ...more } } });
  const onClose = (): void => useProfileForm.setState({ open: undefined });
  const textInput = (key: "name" | "baseUrl" | "model", label: string, example: string): ReactNode => (
    <input
      ref={key === (profile ? "baseUrl" : "name") ? focusOnMount : undefined}
      className="input mono"
      aria-label={label}
      placeholder={example}
      spellCheck={false}
      value={draft[key]}
      onChange={({ target }) => change({ [key]: target.value })}
    />
  );

  const save = useAction(async () => {
    const name = parseInput(ProfileName, draft.name);
    const input = profileOf(draft);
    const stored = (await seam.call("profiles", {})).find((other) => other.name === name);
    if (!profile && stored)
      throw new VibeError("invalid_input", `There is already a profile "${name}". Use another name, or edit that one.`);
    if (!dequal(stored, profile)) {
      const detail = "It was changed or removed elsewhere after you opened it.";
      if (!(await confirm({ title: `Save over the newer ${name}?`, detail, action: "Save my version" }))) return;
    }
    if (stored?.key?.source === "stored" && draft.keySource !== "stored") {
      const detail = "You can't get it back from Vibe afterwards.";
      if (!(await confirm({ title: `Delete the stored key of ${name}?`, detail, action: "Delete the key" }))) return;
    }
    const saved = (await seam.call("saveProfile", input).finally(refreshProject)).find((other) => other.name === name);
    showDone(`Saved the profile ${name}.`);
    // What was typed meanwhile stays open, as an edit of what is now saved.
    useProfileForm.setState(({ open }) => ({
      open: open && open.draft !== draft ? { ...open, profile: saved } : undefined,
    }));
  });
  useCommand("approve", "Save the profile", save.run);

  const { keySource, keyTexts } = draft;
  const keepsKey = keySource === "stored" && profile?.key?.source === "stored";
  return (
    <>
      <h2 className="about verbatim">{profile ? `Edit ${profile.name}` : "New profile"}</h2>
      {!profile && (
        <Field title="Name" about="Letters, digits, dots and dashes.">
          {textInput("name", "Name", "work")}
        </Field>
      )}
      <Field title="Agent" about="With any agent, a default profile's key goes to all of them.">
        <Choice
          look="plain"
          label="Agent"
          value={draft.agent}
          options={[{ value: "", label: "Any agent" }, ...agentOptions(agents)]}
          onChange={(agent) => change({ agent })}
        />
      </Field>
      <Field title="Base URL" about="Where requests go, if not to the usual provider.">
        {textInput("baseUrl", "Base URL", "https://gateway.example.com/v1")}
      </Field>
      <Field title="Model" about="Used unless a task names another.">
        {textInput("model", "Model", "The agent's default")}
      </Field>
      <Field title="Key" about="A stored key is never shown again.">
        <div className="key-field stack">
          <Choice
            look="plain"
            label="Key source"
            value={keySource}
            options={KEY_SOURCES}
            onChange={(source) => change({ keySource: source })}
          />
          {keySource !== "none" && (
            <input
              key={keySource}
              className="input mono"
              {...KEY_FIELDS[keySource]}
              {...(keepsKey && { placeholder: "Leave empty to keep the stored key" })}
              autoComplete="off"
              spellCheck={false}
              value={keyTexts[keySource] ?? ""}
              onChange={({ target }) => change({ keyTexts: { ...keyTexts, [keySource]: target.value } })}
            />
          )}
        </div>
      </Field>
      <Field title="Variables" about="For the agent's environment. Write ${key}, not the key itself.">
        <ListField
          noun="variable"
          example="AUTH_TOKEN=${key}"
          entries={draft.variables}
          onChange={(variables) => change({ variables })}
        />
      </Field>
      <div className="save-bar row">
        <span className="grow" />
        <Button onClick={onClose}>Cancel</Button>
        <Button look="primary" command="approve" busy={save.pending} onClick={() => save.run()}>
          Save profile
        </Button>
      </div>
    </>
  );
}
