import { useQuery } from "@tanstack/react-query";
import { Inbox } from "lucide-react";
import { useLayoutEffect, type ReactNode } from "react";
import { messageOf } from "../../engine/contract/errors.ts";
import type { ProjectInbox } from "../../engine/contract/inbox.ts";
import { revealHidden } from "../../engine/contract/wording.ts";
import { unsettle } from "../state/settling.ts";
import { shortPath } from "../state/window.ts";
import { Empty, Loaded, Notice } from "../ui/states.tsx";
import { InboxCard } from "./inbox-card.tsx";
import { reachProjects, type Reached } from "./projects.ts";
import { SinceYouLooked } from "./since-you-looked.tsx";

/** Other projects have no feed here: a browser has only six connections. */
const REFRESH_MS = 2000;

interface Gathered {
  entries: (ProjectInbox & { project: Reached })[];
  problems: string[];
}

async function gather(): Promise<Gathered> {
  const { projects, problems } = await reachProjects();
  const entries: Gathered["entries"] = [];
  for (const project of projects) {
    try {
      entries.push({ ...(await project.call("inbox", {})), project });
    } catch (error) {
      problems.push(`${project.root} can't be read. ${messageOf(error)}`);
    }
  }
  return { entries, problems };
}

export function InboxScreen(): ReactNode {
  const query = useQuery({ queryKey: ["inbox"], queryFn: gather, refetchInterval: REFRESH_MS, gcTime: 0 });
  return (
    <Loaded query={query} what="the inbox">
      {(gathered) => <Contents {...gathered} onAnswered={() => query.refetch()} />}
    </Loaded>
  );
}

function Contents({ entries, problems, onAnswered }: Gathered & { onAnswered: () => Promise<unknown> }): ReactNode {
  const needy = entries.filter((entry) => entry.runs.length + entry.problems.length > 0);
  const order = needy.flatMap(({ runs }) => runs.map(({ uuid }) => uuid)).join();
  // When one card goes, the next one's buttons move under the pointer.
  useLayoutEffect(unsettle, [order]);
  return (
    <div className="page inbox">
      <div className="stack">
        <h1>Inbox</h1>
        {problems.map((problem) => (
          <Notice key={problem}>{revealHidden(problem)}</Notice>
        ))}
        {needy.map(({ project, root, name, runs, problems: own }) => (
          <section key={root} className="stack" aria-label={name}>
            <div className="row">
              <h2>{revealHidden(name)}</h2>
              <small className="grow clip dim">{revealHidden(shortPath(root))}</small>
            </div>
            {own.map((problem) => (
              <Notice key={problem}>{revealHidden(problem)}</Notice>
            ))}
            {runs.map((run) => (
              <InboxCard
                key={`${run.uuid} ${run.approvals[0]?.id ?? run.status}`}
                project={project}
                run={run}
                onAnswered={onAnswered}
              />
            ))}
          </section>
        ))}
        {needy.length + problems.length === 0 && (
          <Empty icon={Inbox} title="Nothing needs you">
            A run that asks you something or stops appears here, whichever project it is in.
          </Empty>
        )}
        {entries.map(({ project, root, name }) => (
          <SinceYouLooked key={root} view="inbox" project={project} projectName={name} />
        ))}
      </div>
    </div>
  );
}
