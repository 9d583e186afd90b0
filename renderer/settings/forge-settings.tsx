import { Plus, X } from "lucide-react";
import type { ReactNode } from "react";
import { VibeError } from "../../engine/contract/errors.ts";
import { ForgeSite, type ForgeKind } from "../../engine/contract/forge.ts";
import type { UserConfig } from "../../engine/contract/settings.ts";
import { LAND_OPTIONS } from "../task/options.ts";
import { Button, IconButton } from "../ui/button.tsx";
import { Choice, type Option } from "../ui/choice.tsx";
import { Field } from "./field.tsx";

const KINDS: Option<ForgeKind>[] = [
  { value: "gitea", label: "Gitea or Forgejo" },
  { value: "github", label: "GitHub Enterprise" },
];

type ForgeConfig = Pick<UserConfig, "land" | "push_ci_fixes" | "forges">;

export function ForgeSettings({
  config,
  change,
}: {
  config: ForgeConfig;
  change: (more: ForgeConfig) => void;
}): ReactNode {
  const { forges = [] } = config;
  const setForges = (next: ForgeSite[]): void => change({ forges: next.length > 0 ? next : undefined });
  return (
    <>
      <Field title="When done" about="What a yes at the merge gate does, unless a task says otherwise.">
        <Choice
          look="plain"
          label="When done"
          value={config.land ?? "merge"}
          options={LAND_OPTIONS}
          onChange={(land) => change({ land })}
        />
      </Field>
      <Field title="Fixes for CI" about="You are still asked about one that deletes a file, or changes CI itself.">
        <label className="row">
          <input
            type="checkbox"
            checked={config.push_ci_fixes ?? false}
            onChange={({ target }) => change({ push_ci_fixes: target.checked || undefined })}
          />
          Push them without asking me
        </label>
      </Field>
      <Field title="Forges" about="Any beside github.com. Name the variable that holds the token, and never the token.">
        <div className="list-field stack">
          {forges.map((site, index) => (
            <SiteFields
              key={index}
              name={`Forge ${index + 1}`}
              site={site}
              onChange={(next) => setForges(next ? forges.with(index, next) : forges.toSpliced(index, 1))}
            />
          ))}
          <Button look="quiet" icon={Plus} onClick={() => setForges([...forges, { kind: "gitea", url: "" }])}>
            Add a forge
          </Button>
        </div>
      </Field>
    </>
  );
}

interface SiteFieldsProps {
  name: string;
  site: ForgeSite;
  /** Undefined removes it. */
  onChange: (site: ForgeSite | undefined) => void;
}

function SiteFields({ name, site, onChange }: SiteFieldsProps): ReactNode {
  return (
    <fieldset className="forge-site" aria-label={name}>
      <input
        className="input mono"
        aria-label="Address"
        placeholder="https://git.example.com"
        spellCheck={false}
        value={site.url}
        onChange={({ target }) => onChange({ ...site, url: target.value })}
      />
      <IconButton icon={X} label={`Remove ${name.toLowerCase()}`} onClick={() => onChange(undefined)} />
      <div className="row">
        <Choice
          look="plain"
          label="Kind"
          value={site.kind}
          options={KINDS}
          onChange={(kind) => onChange({ ...site, kind })}
        />
        <input
          className="input mono"
          aria-label="Token variable"
          placeholder={site.kind === "gitea" ? "GITEA_TOKEN" : "gh's own login"}
          spellCheck={false}
          value={site.token_env ?? ""}
          onChange={({ target }) => onChange({ ...site, token_env: target.value || undefined })}
        />
      </div>
    </fieldset>
  );
}

/** The list as the config takes it. An entry that was left blank is dropped. */
export function storableForges(typed: ForgeSite[] = []): ForgeSite[] | undefined {
  const sites = typed.flatMap(({ kind, url, token_env }, index) => {
    const site = { kind, url: url.trim(), ...(token_env?.trim() && { token_env: token_env.trim() }) };
    if (site.url === "" && !site.token_env) return [];
    const issue = ForgeSite.safeParse(site).error?.issues[0];
    if (!issue) return site;
    const problem = issue.path[0] === "url" ? "Give its address, such as https://git.example.com." : issue.message;
    throw new VibeError("invalid_input", `Forge ${index + 1}: ${problem}`);
  });
  return sites.length > 0 ? sites : undefined;
}
