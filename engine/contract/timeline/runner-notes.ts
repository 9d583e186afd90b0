import { formatMoment } from "../wording.ts";
import type { Notes } from "./notes.ts";

export const runnerNotes = {
  place_awaited: ({ reason }) => ({ icon: "warning", text: `Waiting for the runner: ${reason}` }),
  place_entered: ({ where }) => ({ icon: "passed", text: `Working ${where}` }),
  place_left: null,
  place_lost: ({ where, fetched_at }) => ({
    icon: "warning",
    text: `The run's files ${where} are gone. It goes on from what was fetched ${formatMoment(Date.parse(fetched_at))}, and any later edit is lost`,
  }),
} satisfies Partial<Notes>;
