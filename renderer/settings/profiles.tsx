import { Pencil, Plus, Trash2 } from "lucide-react";
import type { ReactNode } from "react";
import { DIRECT, looksLikeKey, type Profile } from "../../engine/contract/agents.ts";
import { seam } from "../connection/bridge.ts";
import { refreshProject, useAction, useAgentName, useOperation } from "../connection/queries.ts";
import { Button, IconButton } from "../ui/button.tsx";
import { confirm } from "../ui/confirm.tsx";
import { Loaded } from "../ui/states.tsx";
import { openProfileForm, useProfileForm } from "./profile-draft.ts";
import { ProfileForm } from "./profile-form.tsx";

/** `chosen` is the name of the default profile, as the user's config has it. */
export function Profiles({ chosen = DIRECT }: { chosen: string | undefined }): ReactNode {
  const form = useProfileForm(({ open }) => open);
  const isDefault = (name: string): boolean => name === chosen.toLowerCase();
  return (
    <Loaded query={useOperation("profiles", {})} what="the profiles">
      {(profiles) =>
        form ? (
          <ProfileForm {...form} />
        ) : (
          <>
            <div className="about row wrap">
              <p className="subject dim">
                A profile gives an agent an address, a model or a key, in place of its own login.
              </p>
              <Button icon={Plus} onClick={() => openProfileForm()}>
                Add a profile
              </Button>
            </div>
            <ul className="panels" aria-label="Profiles">
              <Row name={DIRECT} summary="Each agent uses its own login." isDefault={isDefault(DIRECT)} />
              {profiles.map((profile) => (
                <NamedRow
                  key={profile.name}
                  profile={profile}
                  isDefault={isDefault(profile.name)}
                  onEdit={() => openProfileForm(profile)}
                />
              ))}
            </ul>
          </>
        )
      }
    </Loaded>
  );
}

interface RowProps {
  name: string;
  summary: string;
  isDefault: boolean;
  children?: ReactNode;
}

function Row({ name, summary, isDefault, children }: RowProps): ReactNode {
  const makeDefault = useAction(() => seam.call("useProfile", { name }).then(refreshProject));
  return (
    <li className="row wrap" aria-label={name}>
      <div className="subject">
        <h2 className="row">
          <span className="clip">{name}</span>
          {isDefault && <span className="badge">Default</span>}
        </h2>
        <small className="dim verbatim">{summary}</small>
      </div>
      {!isDefault && (
        <Button look="quiet" onClick={() => makeDefault.run()}>
          Make default
        </Button>
      )}
      {children}
    </li>
  );
}

interface NamedRowProps {
  profile: Profile;
  isDefault: boolean;
  onEdit: () => void;
}

function NamedRow({ profile, isDefault, onEdit }: NamedRowProps): ReactNode {
  const { name, base_url, model, key } = profile;
  const agent = useAgentName(profile.agent ?? "") || "Any agent";
  const remove = useAction(async () => {
    const detail = [
      key?.source === "stored" && "Its stored key is deleted.",
      isDefault && "New runs go back to each agent's own login.",
      "A run that uses it needs another profile before its agent can start again.",
    ];
    const question = { title: `Remove ${name}?`, detail: detail.filter(Boolean).join(" "), action: "Remove" };
    if (!(await confirm(question))) return;
    if (isDefault) await seam.call("useProfile", { name: DIRECT });
    await seam.call("removeProfile", { name }).finally(refreshProject);
  });
  const summary = [agent, base_url, model, key && describeKey(key)].filter(Boolean).join(" · ");
  return (
    <Row name={name} summary={summary} isDefault={isDefault}>
      <IconButton icon={Pencil} label={`Edit ${name}`} onClick={onEdit} />
      <IconButton icon={Trash2} label={`Remove ${name}`} onClick={() => remove.run()} />
    </Row>
  );
}

function describeKey(key: NonNullable<Profile["key"]>): string {
  if (key.source === "env")
    return looksLikeKey(key.name) ? "A key is in place of a variable's name: edit it" : `Key in $${key.name}`;
  return key.source === "command" ? "Key from a command" : "Stored key";
}
