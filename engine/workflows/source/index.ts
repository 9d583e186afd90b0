import { source } from "../../contract/stages/source.ts";
import { lookNow } from "../common/look.ts";
import { mergedOnForge } from "../common/sighting.ts";
import { workOf } from "../work.ts";
import { fetchSource } from "./fetch.ts";
import { askTrust } from "./trust.ts";

export default workOf(source, {
  steps: {
    fetch: { perform: ({ workspace, signal }) => fetchSource(workspace, signal) },
    look_again: {
      async perform({ workspace, signal }) {
        await lookNow(workspace, signal);
        await workspace.journal.write({ type: "forge_fetched" });
      },
    },
    ask_trust: { needs: ["no_agent"], perform: ({ workspace }) => askTrust(workspace) },
    conclude: {
      needs: ["no_agent"],
      perform: ({ workspace: { journal } }) => journal.write(...mergedOnForge(journal.run)),
    },
  },
});
