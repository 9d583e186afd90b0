import { describeTaken } from "../file-wording.ts";
import { sourceName } from "../wording.ts";
import type { Note, Notes, Setting } from "./notes.ts";

export const takeBackNotes: Pick<Notes, "take_back_started" | "take_back_abandoned" | "taken_back" | "put_back"> = {
  take_back_started: null,
  take_back_abandoned: ({ reason }) => ({ icon: "warning", text: "The files were left as they were", detail: reason }),
  taken_back: (event, setting) => byYou(`took back ${describeTaken(event)}`, event.by, setting),
  put_back: (event, setting) => byYou(`put back ${describeTaken(event)}`, event.by, setting),
};

function byYou(deed: string, by: string, { viewer }: Setting): Note {
  return { icon: "commit", text: `You ${deed}${by === viewer ? "" : `, from the ${sourceName(by)}`}` };
}
