// Which comments on the run's pull request the agent has had, and the replies that it has drafted.
import { z } from "zod";
import type { EventOf } from "../events.ts";
import type { Run } from "../run.ts";
import { definePart, refusal, type Before } from "./part.ts";

/** A comment that is `due` goes to the agent next. One that is `held` goes only if a person says so. */
export const CommentFate = z.enum(["due", "held", "sent", "own_reply"]);
export type CommentFate = z.infer<typeof CommentFate>;

const State = z.object({
  /** In the order of their numbers. */
  comments: z.array(z.object({ id: z.string(), fate: CommentFate })),
  drafts: z.array(z.object({ comment: z.int(), text: z.string() })),
});
type State = z.infer<typeof State>;

export const discussion = definePart({
  name: "discussion",
  state: { schema: State, initial: { comments: [], drafts: [] } },
  on: {
    comment_seen: (event, { state }) => ({
      state: {
        comments: [...state.comments, { id: event.id, fate: fateOf(event) }],
        drafts: without(state, event.reply_to),
      },
    }),
    comments_released: ({ comments }, before) => become(before, comments, "due"),
    message_queued: ({ comments }, before) => (comments ? become(before, comments, "sent") : {}),
    reply_drafted: ({ comment, text }, { state }) => ({
      state: { drafts: [...without(state, comment), { comment, text }] },
    }),
    reply_dropped: ({ comment }, { state }) => ({ state: { drafts: without(state, comment) } }),
  },
  refuses: {
    sendComments: (run) =>
      (!run.pull_request || run.status === "done") && refusal(run, "has no pull request that it is still working on."),
  },
});

/** The words that come with an approval ask for nothing, and would only cost a turn. */
function fateOf({ reply_to, may_write, verdict }: EventOf<"comment_seen">): CommentFate {
  if (reply_to !== undefined) return "own_reply";
  return may_write && verdict !== "approved" ? "due" : "held";
}

function become({ state }: Before<State>, numbers: number[], fate: CommentFate): { state: Partial<State> } {
  const comments = state.comments.map((known, index) => (numbers.includes(index + 1) ? { ...known, fate } : known));
  return { state: { comments } };
}

function without({ drafts }: State, comment: number | undefined): State["drafts"] {
  return drafts.filter((draft) => draft.comment !== comment);
}

/** The numbers of the comments with this fate. */
export function commentsThatAre(run: Run, wanted: CommentFate): number[] {
  return discussion.stateOf(run).comments.flatMap(({ fate }, index) => (fate === wanted ? index + 1 : []));
}

export function draftsOf(run: Run): State["drafts"] {
  return discussion.stateOf(run).drafts;
}
