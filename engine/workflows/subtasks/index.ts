import { z } from "zod";
import { subtasks } from "../../contract/stages/subtasks.ts";
import { enterPhase } from "../../contract/transitions.ts";
import { command, workOf } from "../work.ts";
import { createSubtasks } from "./create.ts";
import { gather, noteSubtasks } from "./gather.ts";

export default workOf(subtasks, {
  steps: {
    begin: {
      needs: ["checkpoint", "no_agent"],
      perform: ({ workspace: { journal } }) =>
        journal.write(...enterPhase(journal.run, "subtasks"), { type: "split_started" }),
    },
    create: { perform: ({ splitter, workspace, signal }) => createSubtasks(splitter, workspace, signal) },
    gather: { perform: ({ workspace }) => gather(workspace) },
  },
  commands: { noteSubtasks: command(z.object({}), noteSubtasks) },
});
