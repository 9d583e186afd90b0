import type { forgeEvents } from "../events/forge.ts";
import { describeTrouble } from "../forge-wording.ts";
import { count, listNames, shortCommit } from "../wording.ts";
import type { Notes } from "./notes.ts";
import { from } from "./source.ts";

export const forgeNotes: Pick<Notes, (typeof forgeEvents)[number]["shape"]["type"]["value"]> = {
  forge_fetched: ({ commit, source }) =>
    commit ? { icon: "commit", text: `Began from ${source} at ${shortCommit(commit)}` } : undefined,
  pull_request_requested({ by, title, body, follow }, setting) {
    if (by === "vibe") return undefined;
    const isAboutFollowing = title === "" && body === undefined && follow !== undefined;
    const wish = isAboutFollowing
      ? `to ${follow ? "follow" : "stop following"} the pull request`
      : "for a pull request";
    return { icon: "passed", text: `You asked ${wish}${from(by, setting)}` };
  },
  push_allowed: () => ({ icon: "passed", text: "Your config lets this fix for CI be pushed unasked" }),
  pull_request_opened: ({ url, follow }) => ({
    icon: "merge",
    text: `Opened a pull request: ${url}`,
    isStanding: !follow,
  }),
  branch_pushed: ({ remote, branch }) => ({ icon: "merge", text: `Pushed ${branch} to ${remote}`, isStanding: true }),
  branch_updated: ({ commit, is_new }) =>
    is_new ? { icon: "merge", text: `Pushed ${shortCommit(commit)}` } : undefined,
  commits_taken_in: ({ authors }) => ({
    icon: "commit",
    text: `Took in what ${listNames(authors, 3) || "somebody"} pushed to the branch`,
  }),
  forge_troubled: ({ trouble }) =>
    trouble
      ? { icon: "warning", text: describeTrouble(trouble), detail: trouble.message }
      : { icon: "passed", text: "The forge answers again" },
  comment_seen({ author, place, may_write, reply_to }) {
    if (reply_to !== undefined) return { icon: "passed", text: `Your reply to comment ${reply_to} was posted` };
    const where = place ? ` on ${place.path}${place.line ? `:${place.line}` : ""}` : "";
    const held = may_write ? "" : ". It is held, as they are not known to have write access";
    return { icon: "comment", text: `${author} commented${where}${held}` };
  },
  comments_released: ({ comments, by }, setting) => ({
    icon: "passed",
    text: `You let the agent have ${count(comments.length, "comment")}${from(by, setting)}`,
  }),
  reply_drafted: ({ comment, text }) => ({
    icon: "comment",
    text: `The agent drafted a reply to comment ${comment}`,
    detail: text,
  }),
  reply_dropped: ({ comment, by }, setting) => ({
    icon: "stopped",
    text: `You dropped the reply to comment ${comment}${from(by, setting)}`,
  }),
  forge_merge_requested: ({ by }, setting) => ({
    icon: "passed",
    text: `You asked the forge to merge it${from(by, setting)}`,
  }),

  // These show in the run's state, or in the event that they lead to.
  push_started: null,
  pull_request_adopted: null,
  branch_moved: null,
  pull_request_seen: null,
  pull_request_left: null,
};
