import { Conversation } from "./conversation.ts";
import { BUILDER, REVIEWER } from "./roles.ts";
import type { Surroundings } from "./surroundings.ts";

/** A run's agents, for as long as one host owns the run. */
export interface Session {
  /** Carries on the run's own conversation. The run's owner closes it. */
  builder: Conversation;
  /** Starts afresh each time. The caller closes it. */
  newReviewer: () => Conversation;
}

export function openSession(surroundings: Surroundings): Session {
  return {
    builder: new Conversation(surroundings, BUILDER),
    newReviewer: () => new Conversation(surroundings, REVIEWER),
  };
}
