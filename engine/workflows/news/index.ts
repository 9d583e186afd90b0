import { news } from "../../contract/stages/news.ts";
import { workOf } from "../work.ts";
import { handOverCi, handOverComments } from "./hand-over.ts";
import { mergeConflictingBase, takeIn } from "./take-in.ts";

export default workOf(news, {
  steps: {
    take_in: { needs: ["no_agent", "checkpoint"], perform: ({ workspace }) => takeIn(workspace) },
    merge_base: { needs: ["no_agent", "checkpoint"], perform: ({ workspace }) => mergeConflictingBase(workspace) },
    hand_over_comments: { keeps: ["agent"], perform: ({ workspace }) => handOverComments(workspace) },
    hand_over_ci: { keeps: ["agent"], perform: ({ workspace, signal }) => handOverCi(workspace, signal) },
  },
});
