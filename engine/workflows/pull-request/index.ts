import { operations } from "../../contract/operations.ts";
import { pullRequest } from "../../contract/stages/pull-request.ts";
import { finishDelivered } from "../common/finish.ts";
import type { Workspace } from "../../workspace/workspace.ts";
import { command, workOf } from "../work.ts";
import { dropReply, MergeRequest, noteMergeRequest, noteSighting, sendComments } from "./commands.ts";
import { Sighting } from "../common/sighting.ts";
import { publish } from "./publish.ts";
import { orderByDefault, requestPullRequest } from "./request.ts";
import { pauseClosed, pauseRed, wait } from "./rest.ts";

export default workOf(pullRequest, {
  steps: {
    order: { perform: ({ workspace }) => orderByDefault(workspace) },
    publish: {
      needs: ["no_agent", "checkpoint"],
      perform: ({ workspace, processes, signal }) => publish(workspace, processes, signal),
    },
    wait: { needs: ["no_agent", "checkpoint"], perform: ({ workspace }) => wait(workspace.journal) },
    pause_red: {
      needs: ["checkpoint"],
      perform: ({ workspace, session }) => pauseRed(workspace.journal, session.builder.lastWords),
    },
    pause_closed: { needs: ["no_agent", "checkpoint"], perform: ({ workspace }) => pauseClosed(workspace.journal) },
    leave: {
      needs: ["no_agent", "checkpoint"],
      perform: ({ workspace }) => workspace.journal.write({ type: "pull_request_left" }),
    },
    finish: { unstoppable: true, perform: ({ workspace }) => finish(workspace) },
  },
  commands: {
    pr: command(operations.pr.input, requestPullRequest),
    sync: command(Sighting, noteSighting),
    sendComments: command(operations.sendComments.input, sendComments),
    dropReply: command(operations.dropReply.input, dropReply),
    mergePullRequest: command(MergeRequest, noteMergeRequest),
  },
  recovery: { canWait: true, finish },
});

function finish(workspace: Workspace): Promise<void> {
  return finishDelivered(workspace, workspace.journal.run.pull_request ? "pull_request" : "pushed");
}
