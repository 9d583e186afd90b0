import { Plus, Trash2 } from "lucide-react";
import { createElement, useEffect, useState, type ReactNode } from "react";
import type { Configuration } from "../../engine/contract/operations.ts";
import type { RunnerInfo } from "../../engine/contract/runner-operations.ts";
import { describeRunner } from "../../engine/contract/runner-wording.ts";
import { isRemote, LOCAL } from "../../engine/contract/runners.ts";
import type { UserConfig } from "../../engine/contract/settings.ts";
import { revealHidden } from "../../engine/contract/wording.ts";
import { seam } from "../connection/bridge.ts";
import { refreshProject, useAction, useOperation } from "../connection/queries.ts";
import { Button, IconButton } from "../ui/button.tsx";
import { confirm } from "../ui/confirm.tsx";
import { VerdictMark } from "../ui/marks.tsx";
import { Loaded } from "../ui/states.tsx";
import { AddRunner } from "./add-runner.tsx";
import { iconOf } from "./runner-sign.tsx";
import { forgetFindings, forgetTest, testRunner, useRunnerTests } from "./runner-tests.ts";
import { SandboxForm } from "./sandbox-form.tsx";

/** Only the user's own config can define a runner or loosen the sandbox. */
export function RunnerSettings({ configuration }: { configuration: Configuration }): ReactNode {
  const [isAdding, setAdding] = useState(false);
  const config = configuration.user.values;
  useEffect(() => forgetFindings, []);
  return (
    <Loaded query={useOperation("runners", {})} what="the runners">
      {(runners) => (
        <>
          <div className="about row wrap">
            <p className="subject dim">A runner is where the agent and the checks work. The merge stays here.</p>
            <Button icon={Plus} onClick={() => setAdding(true)}>
              Add a runner
            </Button>
          </div>
          <ul className="panels runners" aria-label="Runners">
            {runners.map((runner) => (
              <Row key={runner.name} runner={runner} config={config} />
            ))}
          </ul>
          <SandboxForm stored={config.sandbox} />
          {isAdding && <AddRunner stored={config.runners} onClose={() => setAdding(false)} />}
        </>
      )}
    </Loaded>
  );
}

function Row({ runner, config }: { runner: RunnerInfo; config: UserConfig }): ReactNode {
  const { name, is_default, concurrency } = runner;
  const test = useRunnerTests(({ byName }) => byName.get(name));
  const makeDefault = useAction(() =>
    seam.call("configure", { scope: "user", values: { runner: name === LOCAL ? null : name } }).finally(refreshProject),
  );
  const remove = useAction(async () => {
    const detail = `${is_default ? "New tasks go back to this machine. " : ""}A run that works there can't go on until you add it again.`;
    if (!(await confirm({ title: `Remove ${name}?`, detail, action: "Remove" }))) return;
    const { [name]: _removed, ...others } = config.runners ?? {};
    const values = { runners: Object.keys(others).length > 0 ? others : null, ...(is_default && { runner: null }) };
    await seam
      .call("configure", { scope: "user", values, expected: { runners: config.runners } })
      .finally(refreshProject);
    forgetTest(name);
  });
  return (
    <li className="stack" aria-label={name}>
      <div className="row wrap">
        <div className="subject">
          <h2 className="row">
            {createElement(iconOf(runner), { className: "dim" })}
            <span className="clip">{name}</span>
            {is_default && <span className="badge">Default</span>}
          </h2>
          <small className="dim verbatim">
            {describeRunner(runner)} · {concurrency} at once
          </small>
        </div>
        <div className="row">
          {isRemote(name) && <IconButton icon={Trash2} label={`Remove ${name}`} onClick={() => remove.run()} />}
          {!is_default && (
            <Button look="quiet" onClick={() => makeDefault.run()}>
              Make default
            </Button>
          )}
          <Button busy={test instanceof Promise} onClick={() => void testRunner(name)}>
            Test
          </Button>
        </div>
      </div>
      {Array.isArray(test) && (
        <ul className="runner-findings" aria-label="Findings">
          {test.map(({ verdict, message }, index) => (
            <li key={index}>
              <VerdictMark verdict={verdict} />
              <span className={verdict === "problem" ? "verbatim" : "verbatim dim"}>{revealHidden(message)}</span>
            </li>
          ))}
        </ul>
      )}
    </li>
  );
}
