import { review } from "../../contract/stages/review.ts";
import { workOf } from "../work.ts";
import { haveReviewed } from "./review.ts";

export default workOf(review, {
  steps: {
    review: {
      needs: ["slot", "checkpoint"],
      perform: ({ workspace, session }) => haveReviewed(workspace, session.newReviewer()),
    },
  },
});
