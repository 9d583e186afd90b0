import { Circle, ListChecks } from "lucide-react";
import type { ReactNode } from "react";
import type { Run } from "../../engine/contract/run.ts";
import { shortCommit } from "../../engine/contract/wording.ts";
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
      <a className="button" href={hrefOf({ screen: "settings" })}>
        Add checks for later runs
      </a>
    );
    return (
      <Empty icon={ListChecks} title="This run has no checks" action={action}>
        Checks are commands, such as your tests, that must pass before a change can merge.
      </Empty>
    );
  }
  return (
    <ul className="checks">
      {commands.map((command) => {
        const result = run.checks.find((check) => check.command === command);
        const isOpenAtFirst = result?.passed === false || commands.length === 1;
        const exit = result?.passed === false && result.exit_code !== null ? `exit ${result.exit_code} ` : "";
        return (
          <li key={command}>
            <Disclosure
              icon={result ? <ResultMark passed={result.passed} /> : <Circle />}
              summary={<code>{command}</code>}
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
    </ul>
  );
}
