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
  sandbox_blocked: ({ kind, target, allow, is_last }) => {
    const isWrite = kind === "write";
    const advice = isWrite && !allow && 'To allow it, add its folder to "sandbox.write" in your config.';
    const end = is_last && `No more blocked ${isWrite ? "writes" : "connections"} are shown for this run.`;
    return {
      icon: "warning",
      text: `The sandbox blocked a ${isWrite ? "write" : "connection"} to ${target}`,
      detail: [advice, end].filter(Boolean).join(" ") || undefined,
      remedy: allow ? { action: isWrite ? "allow_write" : "allow_domain", target: allow } : undefined,
    };
  },
} satisfies Partial<Notes>;
