import { useQuery } from "@tanstack/react-query";
import { Check, Clock, Diamond, Dot, Triangle } from "lucide-react";
import { useEffect, useEffectEvent, useRef, type ReactNode } from "react";
import { clockTime, digestHeading, type DigestLine } from "../../engine/contract/digest.ts";
import type { Digest } from "../../engine/contract/inbox.ts";
import { count, revealHidden } from "../../engine/contract/wording.ts";
import { Notice } from "../ui/states.tsx";
import { useNow } from "../ui/time.tsx";
import { ownProject, type Reached } from "./projects.ts";

const REFRESH_MS = 3000;

const MARKS: Record<DigestLine["tone"], ReactNode> = {
  good: <Check className="ok" />,
  bad: <Triangle className="bad" fill="currentColor" strokeWidth={0} />,
  asking: <Diamond className="wait" fill="currentColor" strokeWidth={0} />,
  waiting: <Clock />,
  plain: <Dot />,
};

interface SinceYouLookedProps {
  /** Names the place that shows it, such as a parent run's UUID. Each has its own last look. Use it as the `key` too. */
  view: string;
  /** By default, all of the project's. */
  runs?: Iterable<string>;
  /** By default, the window's own. */
  project?: Reached;
  /** For a screen that shows several projects. The runs' titles are then shown too. */
  projectName?: string;
}

/** What has happened to some runs, or nothing if there is no news. It stays and grows while it is on the screen. */
export function SinceYouLooked({ view, runs, project = ownProject(), projectName }: SinceYouLookedProps): ReactNode {
  const now = useNow(60_000);
  const ids = runs && [...runs].join(",");
  const start = useRef<Pick<Digest, "since" | "is_first_look">>(undefined);
  const { data: digest, error } = useQuery({
    queryKey: ["digest", project.root, view, ids],
    async queryFn() {
      const latest = await project.call("digest", { view, runs: ids, since: start.current?.since });
      start.current ??= { since: latest.since, is_first_look: latest.is_first_look };
      return { ...latest, ...start.current };
    },
    refetchInterval: REFRESH_MS,
    placeholderData: (previous) => previous,
    gcTime: 0,
  });

  // A window that is left open overnight has not been looked at, so it takes the user's hand to count as a look.
  const markLooked = useEffectEvent(() => {
    // If this fails, the same news is shown once more.
    if (digest) project.call("markLooked", { view, until: digest.until }).catch(() => {});
  });
  const isLoaded = digest !== undefined;
  const newest = digest?.lines.at(-1)?.at;
  useEffect(() => {
    if (isLoaded) markLooked();
  }, [isLoaded]);
  useEffect(() => {
    const seen = new AbortController();
    const onUse = (): void => {
      seen.abort();
      markLooked();
    };
    for (const type of ["pointermove", "pointerdown", "keydown"])
      addEventListener(type, onUse, { signal: seen.signal });
    return () => seen.abort();
  }, [newest]);

  if (error && !digest) return <Notice>{error.message}</Notice>;
  if (!digest || digest.lines.length === 0) return null;
  const heading = digestHeading(digest, now);
  return (
    <section className="digest" aria-label={projectName ? `News of ${projectName}` : "News"}>
      <h2>
        {heading}
        {projectName && <span className="dim"> · {revealHidden(projectName)}</span>}
      </h2>
      <ul className="dim">
        {digest.left_out > 0 && <li>{count(digest.left_out, "older line")} left out</li>}
        {digest.lines.map(({ at, tone, text, runs: about }) => (
          <li key={`${tone} ${text}`} className="row">
            {MARKS[tone]}
            <span className="grow verbatim">
              <span className="what">{revealHidden(text)}</span>
              {projectName &&
                ` · ${revealHidden(
                  about
                    .slice(0, 3)
                    .map(({ title }) => title)
                    .join("; "),
                )}`}
            </span>
            <time className="fixed" dateTime={at}>
              {clockTime(at, now)}
            </time>
          </li>
        ))}
      </ul>
    </section>
  );
}
