import { terminal } from "../../contract/stages/terminal.ts";
import { command, workOf } from "../work.ts";
import { closeTerminal, handOver, HandOver, isTerminalAlive } from "./hand-over.ts";

const TERMINAL_GONE = "The terminal that had this run is gone. Its edits are kept: resume to check them.";

export default workOf(terminal, {
  steps: {},
  commands: { handOver: command(HandOver, handOver) },
  stop: closeTerminal,
  recovery: {
    isAlive: isTerminalAlive,
    async finish(workspace) {
      await closeTerminal(workspace);
      await workspace.journal.write({ type: "interrupted", reason: TERMINAL_GONE });
    },
  },
});
