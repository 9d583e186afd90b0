import { useState, type ReactNode } from "react";
import { ProfileName, type Profile } from "../../engine/contract/agents.ts";
import { parseInput, VibeError } from "../../engine/contract/errors.ts";
import { seam } from "../connection/bridge.ts";
import { refreshProject, useAction, useOperation } from "../connection/queries.ts";
import { useCommand } from "../state/commands.ts";
import { agentOptions } from "../task/options.ts";
import { Button } from "../ui/button.tsx";
import { Choice, type Option } from "../ui/choice.tsx";
import { focusOnMount } from "../ui/keys.tsx";
import { ListField } from "../ui/list-field.tsx";
import { showDone } from "../ui/toasts.tsx";
import { Field } from "./field.tsx";
import { draftOf, profileOf, type KeySource, type ProfileDraft } from "./profile-draft.ts";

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

interface ProfileFormProps {
  /** Without one, the form adds a profile. */
  profile: Profile | undefined;
  others: Profile[];
  onClose: () => void;
}

/** Unlike the other forms, it keeps nothing with `useSaved`: what is typed here can be a key. */
export function ProfileForm({ profile, others, onClose }: ProfileFormProps): ReactNode {
  const agents = useOperation("project", {}).data?.agents.filter(({ scripted }) => !scripted) ?? [];
  const [draft, setDraft] = useState(() => draftOf(profile));
  const change = (more: Partial<ProfileDraft>): void => setDraft({ ...draft, ...more });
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
    if (!profile && others.some((other) => other.name === name))
      throw new VibeError("invalid_input", `There is already a profile "${name}". Use another name, or edit that one.`);
    await seam.call("saveProfile", profileOf(draft));
    await refreshProject();
    showDone(`Saved the profile ${name}.`);
    onClose();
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
