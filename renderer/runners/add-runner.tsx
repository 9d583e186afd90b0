import { useState, type ReactNode } from "react";
import { RUNNER_KINDS } from "../../engine/contract/runner-wording.ts";
import { RUNNER_CONCURRENCY } from "../../engine/contract/runners.ts";
import type { UserConfig } from "../../engine/contract/settings.ts";
import { seam } from "../connection/bridge.ts";
import { refreshProject } from "../connection/queries.ts";
import { Choice, type Option } from "../ui/choice.tsx";
import { FormDialog } from "../ui/form-dialog.tsx";
import { forgetTest, testRunner } from "./runner-tests.ts";
import { BLANK_RUNNER, storableRunner, type TypedRunner } from "./typed-runner.ts";

const KINDS: Option<TypedRunner["kind"]>[] = [
  { value: "ssh", label: RUNNER_KINDS.ssh, hint: "A folder on another machine" },
  { value: "kubernetes", label: RUNNER_KINDS.kubernetes, hint: "A pod for each working run" },
];

const NEEDS: Record<TypedRunner["kind"], string> = {
  ssh: "It uses your SSH config. The host needs git and the agent.",
  kubernetes: "It uses your kubeconfig. The image needs git and the agent.",
};

export function AddRunner({ stored, onClose }: { stored: UserConfig["runners"]; onClose: () => void }): ReactNode {
  const [typed, setTyped] = useState(BLANK_RUNNER);
  const { kind } = typed;

  async function add(): Promise<void> {
    const { name, config } = storableRunner(typed, Object.keys(stored ?? {}));
    const values = { runners: { ...stored, [name]: config } };
    await seam
      .call("configure", { scope: "user", values, expected: { runners: stored ?? null } })
      .finally(refreshProject);
    forgetTest(name);
    void testRunner(name);
  }

  const field = (key: Exclude<keyof TypedRunner, "kind">, label: string, placeholder: string): ReactNode => (
    <label className="labelled">
      <small className="dim">{label}</small>
      <input
        className="input"
        placeholder={placeholder}
        spellCheck={false}
        autoCapitalize="off"
        value={typed[key]}
        onChange={({ target }) => setTyped({ ...typed, [key]: target.value })}
      />
    </label>
  );
  const canSubmit = [typed.name, kind === "ssh" ? typed.host : typed.image].every((text) => text.trim() !== "");
  return (
    <FormDialog
      title="Add a runner"
      detail={NEEDS[kind]}
      action="Add and test"
      submit={add}
      canSubmit={canSubmit}
      onClose={onClose}
    >
      <div className="runner-fields">
        {field("name", "Name", kind === "ssh" ? "box" : "cluster")}
        <div className="labelled">
          <small className="dim">Kind</small>
          <Choice
            look="plain"
            label="Kind"
            value={kind}
            options={KINDS}
            onChange={(next) => setTyped({ ...typed, kind: next })}
          />
        </div>
        {kind === "ssh"
          ? field("host", "Host", "me@build-box")
          : field("image", "Image", "registry.example.com/agents")}
        {field("concurrency", "Runs at once", String(RUNNER_CONCURRENCY[kind]))}
        {kind === "kubernetes" && field("context", "Context", "Your current one")}
        {kind === "kubernetes" && field("namespace", "Namespace", "The context's own")}
      </div>
    </FormDialog>
  );
}
