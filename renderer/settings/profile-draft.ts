import { create } from "zustand";
import { looksLikeKey, type Profile } from "../../engine/contract/agents.ts";
import { VibeError } from "../../engine/contract/errors.ts";
import type { Input } from "../../engine/contract/operations.ts";
import { withoutBlanks } from "../ui/list-field.tsx";

export type KeySource = NonNullable<Profile["key"]>["source"] | "none";

/** A profile as its form holds it. */
export interface ProfileDraft {
  name: string;
  agent: string;
  baseUrl: string;
  model: string;
  /** Each as `NAME=VALUE`. */
  variables: string[];
  keySource: KeySource;
  /** Each source has its own text, so that a change of source never puts a key on show, or in `profiles.json`. */
  keyTexts: Partial<Record<KeySource, string>>;
}

export interface OpenProfile {
  /** As it was when the form opened. Without one, the form adds a profile. */
  profile: Profile | undefined;
  draft: ProfileDraft;
}

/** It outlives its screen, but unlike any other form it is never stored: what is typed in it can be a key. */
export const useProfileForm = create<{ open?: OpenProfile }>(() => ({}));

export function openProfileForm(profile?: Profile): void {
  useProfileForm.setState({ open: { profile, draft: draftOf(profile) } });
}

function draftOf(profile: Profile | undefined): ProfileDraft {
  const { name = "", agent = "", base_url: baseUrl = "", model = "", env = {}, key } = profile ?? {};
  return {
    name,
    agent,
    baseUrl,
    model,
    variables: Object.entries(env).map((pair) => pair.join("=")),
    keySource: key?.source ?? "none",
    keyTexts: {
      env: key?.source === "env" && !looksLikeKey(key.name) ? key.name : "",
      command: key?.source === "command" ? key.command : "",
    },
  };
}

export function profileOf(draft: ProfileDraft): Input<"saveProfile"> {
  const variables = withoutBlanks(draft.variables).map(splitVariable);
  return {
    name: draft.name,
    agent: draft.agent || undefined,
    base_url: draft.baseUrl.trim() || undefined,
    model: draft.model.trim() || undefined,
    env: variables.length > 0 ? Object.fromEntries(variables) : undefined,
    key: keyOf(draft),
  };
}

function keyOf({ keySource: source, keyTexts }: ProfileDraft): Input<"saveProfile">["key"] {
  const text = keyTexts[source]?.trim() ?? "";
  switch (source) {
    case "none":
      return undefined;
    case "env":
      return { source, name: text };
    case "command":
      if (!text) throw new VibeError("invalid_input", "Give the command that prints the key.");
      return { source, command: text };
    case "stored":
      return { source, value: text || undefined };
  }
}

function splitVariable(entry: string): [string, string] {
  const at = entry.indexOf("=");
  if (at < 0) throw new VibeError("invalid_input", "Write each variable as NAME=VALUE.");
  return [entry.slice(0, at).trim(), entry.slice(at + 1)];
}
