import { operations } from "../../contract/operations.ts";
import { pullRequest } from "../../contract/stages/pull-request.ts";
import { finishDelivered } from "../common/finish.ts";
import { command, workOf } from "../work.ts";
import { publish } from "./publish.ts";
import { requestPullRequest } from "./request.ts";

export default workOf(pullRequest, {
  steps: {
    publish: {
      needs: ["no_agent", "checkpoint"],
      perform: ({ workspace, processes }) => publish(workspace, processes),
    },
    finish: { unstoppable: true, perform: ({ workspace }) => finishDelivered(workspace, "pull_request") },
  },
  commands: { pr: command(operations.pr.input, requestPullRequest) },
  recovery: { canWait: true, finish: (workspace) => finishDelivered(workspace, "pull_request") },
});
