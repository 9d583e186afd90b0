import type { ReactNode } from "react";
import type { Run } from "../../engine/contract/run.ts";
import { listNames, revealHidden } from "../../engine/contract/wording.ts";
import { useOperation } from "../connection/queries.ts";
import { hrefOf } from "../state/route.ts";
import { useFeed } from "../state/runs.ts";
import { Notice } from "../ui/states.tsx";

const MOST_SHOWN = 3;

/** For an open run that has changes. */
export function ConflictWarning({ run }: { run: Run }): ReactNode {
  const version = useFeed(({ runs }) => versionOf([...runs.values()]));
  const { data: conflicts = [] } = useOperation("conflicts", { run: run.id }, { version });
  if (conflicts.length === 0) return null;
  const more = conflicts.slice(MOST_SHOWN).map(({ other }) => other);
  return (
    <Notice>
      {conflicts.slice(0, MOST_SHOWN).map(({ with: kind, other, files }) => (
        <span key={`${kind}:${other}`}>
          Would conflict with{" "}
          {kind === "base" ? (
            <code>{other}</code>
          ) : (
            <a className="link" href={hrefOf({ screen: "run", run: other })}>
              run {other}
            </a>
          )}{" "}
          in <code>{revealHidden(listNames(files, 3))}</code>.{"\n"}
        </span>
      ))}
      {more.length > 0 && `Also with ${listNames(more)}.\n`}
      <small className="dim">If it still does when you merge, the agent resolves it and you are asked again.</small>
    </Notice>
  );
}

/** Changes when an open run's head moves, and when a run lands or is undone. */
function versionOf(runs: Run[]): string {
  const heads = runs.filter(({ status }) => status !== "done").map(({ head }) => head);
  const landings = runs.flatMap(({ merged_commit, revert_commit }) => [merged_commit, revert_commit]);
  return [landings.filter(Boolean).length, ...heads.filter(Boolean)].join();
}
