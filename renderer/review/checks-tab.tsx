import { Circle, ListChecks, Pencil, RotateCw } from "lucide-react";
import type { ReactNode } from "react";
import { remarkOn } from "../../engine/contract/evidence.ts";
import type { Run } from "../../engine/contract/run.ts";
import { shortCommit } from "../../engine/contract/wording.ts";
import { ActionButton } from "../run/action-button.tsx";
import { EvidenceList } from "../run/evidence.tsx";
import { hrefOf } from "../state/route.ts";
import { CallOutput } from "../timeline/call-details.tsx";
import { Disclosure, useToggles } from "../ui/disclosure.tsx";
import { Duration, ResultMark } from "../ui/marks.tsx";
import { Empty } from "../ui/states.tsx";

export function ChecksTab({ run }: { run: Run }): ReactNode {
  const [flipped, flip] = useToggles();
  // A commit hook that refuses the landing has a result, but is no configured check.
  const commands = [...new Set([...run.settings.checks, ...run.checks.map(({ command }) => command)])];
  if (commands.length === 0) {
    const action = (
      <div className="row wrap">
        <ActionButton run={run} action="edit_checks">
          {() => "Add a check"}
        </ActionButton>
        <a className="button" href={hrefOf({ screen: "settings" })}>
          Add checks for later runs
        </a>
      </div>
    );
    return (
      <Empty icon={ListChecks} title="This run has no checks" action={action}>
        Checks are commands, such as your tests, that must pass before a change can merge.
      </Empty>
    );
  }
  return (
    <>
      {run.status !== "done" && (
        <div className="toolbar row">
          <small className="grow clip dim">They must pass before the change can merge.</small>
          <ActionButton run={run} action="check" look="quiet" icon={RotateCw}>
            {() => "Run again"}
          </ActionButton>
          <ActionButton run={run} action="edit_checks" look="quiet" icon={Pencil}>
            {() => "Change"}
          </ActionButton>
        </div>
      )}
      <ul className="checks">
        {commands.map((command) => {
          const result = run.checks.find((check) => check.command === command);
          const isOpenAtFirst = result?.passed === false || commands.length === 1;
          const remark = result && remarkOn(result, run.base);
          const exit = result?.passed === false && result.exit_code !== null ? `exit ${result.exit_code} ` : "";
          return (
            <li key={command}>
              <Disclosure
                icon={result ? <ResultMark passed={result.passed} /> : <Circle />}
                summary={
                  <>
                    <code>{command}</code>
                    {remark && ` · ${remark}`}
                  </>
                }
                aside={
                  result ? (
                    <>
                      <small className="fixed">
                        {exit}on {shortCommit(result.commit)}
                      </small>
                      <Duration ms={result.duration_ms} />
                    </>
                  ) : (
                    <small className="fixed">not run yet</small>
                  )
                }
                open={isOpenAtFirst !== flipped.has(command)}
                onToggle={() => flip(command)}
              >
                {result && <CallOutput run={run.id} call={result.call} hasEnded={result.passed !== null} />}
              </Disclosure>
            </li>
          );
        })}
        {run.evidence && (
          <li className="with-evidence">
            <EvidenceList run={run} />
          </li>
        )}
      </ul>
    </>
  );
}
