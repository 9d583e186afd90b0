import { MessageSquare } from "lucide-react";
import type { ReactNode } from "react";
import { isFollowing } from "../../engine/contract/parts/published.ts";
import type { Run } from "../../engine/contract/run.ts";
import { Empty, Loaded } from "../ui/states.tsx";
import { Asking, Facts, PullRequestLink, TroubleLine } from "./facts.tsx";
import { standsAtPullRequest } from "./pull-request-card.tsx";
import { TopicSign } from "./signs.tsx";
import { ThreadBox } from "./thread-box.tsx";
import { threadsOf } from "./threads.ts";
import { useFollowing } from "./use-following.ts";

/** Every comment on the run's pull request, oldest first. */
export function PullRequestTab({ run }: { run: Run }): ReactNode {
  return (
    <div className="discussion pane" tabIndex={-1}>
      <div className="summary stack">
        <div className="row">
          <PullRequestLink run={run} />
          {run.settings.issue && <TopicSign kind="issue" named={run.settings.issue} />}
        </div>
        {/* Otherwise the run's card has these. */}
        {isFollowing(run) && !standsAtPullRequest(run) && (
          <>
            <TroubleLine run={run} />
            <Facts run={run} />
            <Asking run={run} />
          </>
        )}
      </div>
      <Loaded query={useFollowing(run)} what="the comments">
        {({ comments }) =>
          comments.length > 0 ? (
            threadsOf(comments).map((thread) => <ThreadBox key={thread.comment.comment} run={run} thread={thread} />)
          ) : (
            <Empty icon={MessageSquare} title="No comments">
              {isFollowing(run)
                ? "Reviews and comments appear here, and on their lines in Changes."
                : "Vibe reads a pull request's comments while it follows it."}
            </Empty>
          )
        }
      </Loaded>
    </div>
  );
}
