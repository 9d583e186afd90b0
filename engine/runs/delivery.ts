import { VibeError } from "../contract/errors.ts";
import { holderOf } from "../store/claim.ts";
import { Inbox, type Letter } from "../store/inbox.ts";
import type { RunFolder } from "../store/layout.ts";
import { livenessOf, signalProcess, type ProcessIdentity } from "../system/identity.ts";
import { Wakeup } from "../system/wakeup.ts";

const POLL_MS = 50;
const TAKE_TIMEOUT_MS = 10_000;
const FORCED_TAKE_TIMEOUT_MS = 2000;
/** Stopping an agent or removing a large worktree takes a while. */
const ANSWER_TIMEOUT_MS = 60_000;

export interface Delivery {
  letter: Letter;
  /** Kills an owner that doesn't take the command. */
  force: boolean;
  /** Tries to make this host the owner, which then reads the inbox itself. */
  tryToOwn: (despite?: ProcessIdentity) => Promise<unknown>;
}

/** Hands a command to the run's owner, whoever that is or becomes. Resolves once it is applied, and throws a refusal. */
export async function deliver(folder: RunFolder, { letter, force, tryToOwn }: Delivery): Promise<void> {
  const inbox = new Inbox(folder.inbox);
  const wakeup = new Wakeup();
  const watcher = inbox.watch(wakeup.ring);
  const request = inbox.post(letter);
  const posted = Date.now();
  try {
    for (let state = inbox.stateOf(request); state !== "answered"; state = inbox.stateOf(request)) {
      const waited = Date.now() - posted;
      const holder = holderOf(folder.claims);
      if (!holder) {
        await tryToOwn();
      } else if (
        force &&
        holder.pid !== process.pid &&
        waited > (state === "posted" ? FORCED_TAKE_TIMEOUT_MS : TAKE_TIMEOUT_MS)
      ) {
        // An owner on another machine or in a container can't be signalled, and its pid means something else here.
        if (livenessOf(holder) === "alive") signalProcess(holder.pid, "SIGKILL");
        else await tryToOwn(holder);
      } else if (waited > (state === "posted" ? TAKE_TIMEOUT_MS : ANSWER_TIMEOUT_MS)) {
        if (state === "taken" || inbox.withdraw(request)) throw unresponsive(folder, holder, state);
      }
      await wakeup.sleep(POLL_MS);
    }
  } finally {
    watcher?.close();
    inbox.withdraw(request);
  }
  const refusal = inbox.collectRefusal(request);
  if (refusal) throw VibeError.fromBody(refusal);
}

function unresponsive({ id }: RunFolder, holder: ProcessIdentity, state: "posted" | "taken"): VibeError {
  const owner = `process ${holder.pid}${livenessOf(holder) === "elsewhere" ? ` on ${holder.machine}` : ""}`;
  const effect = state === "posted" ? "Nothing was changed." : "It has the command, and may still apply it.";
  const advice = "If it is suspended, wake it. Ending it keeps the work.";
  return new VibeError(
    "owner_unresponsive",
    `Run ${id} is held by ${owner}, which doesn't answer. ${effect} ${advice}`,
    { remedy: { action: "force_cancel", target: id } },
  );
}
