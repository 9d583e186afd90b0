// What a runner has, found by entering a place that belongs to no run.
import { randomBytes, randomUUID } from "node:crypto";
import { formatDuration } from "../../contract/wording.ts";
import { shellWord } from "../../system/shell-word.ts";
import { unlessAborted } from "../../system/wakeup.ts";
import { Lease } from "./lease.ts";
import { runnerFailure, type PlaceRequest, type Runner } from "./runner.ts";

const TRIAL_MS = 60_000;

export interface Trial {
  /** Completes "It runs …". */
  where: string;
  /** What `git --version` printed. */
  git: string;
  /** Those of the programs that are on the PATH there. */
  found: string[];
}

/** Throws as entering does for a run. It leaves nothing there, however it ends. */
export async function tryRunner(runner: Runner, programs: string[], closing: AbortSignal): Promise<Trial> {
  const timeout = AbortSignal.timeout(TRIAL_MS);
  const signal = AbortSignal.any([closing, timeout]);
  let waitsFor = "";
  const request: PlaceRequest = {
    run: "0a",
    uuid: randomUUID(),
    project: randomBytes(8).toString("hex"),
    tell(...events) {
      for (const event of events) if (event.type === "place_awaited") waitsFor = event.reason;
    },
    signal,
  };
  try {
    return await lookAround(runner, request, programs);
  } catch (error) {
    if (!timeout.aborted) throw error;
    const cause = waitsFor ? `It still waited: ${waitsFor}` : "Check that it is up, and can be reached from here.";
    throw runnerFailure(`No place was ready in ${formatDuration(TRIAL_MS)}. ${cause}`);
  } finally {
    // A runner that can't be entered can't remove either, and the first failure is the one to tell.
    await runner.remove({ ...request, signal: AbortSignal.timeout(TRIAL_MS) }).catch(() => {});
  }
}

async function lookAround(runner: Runner, request: PlaceRequest, programs: string[]): Promise<Trial> {
  const id = randomBytes(6).toString("hex");
  const link = await runner.enter(request);
  // A lease removes its folder as it ends, if that is empty.
  const lease = await Lease.take(link, { id, folder: `trial-${id}`, earlier: [], onCall: () => {} }, request.signal);
  try {
    const looks = programs.map((program, index) => `! command -v ${shellWord(program)} >/dev/null || echo ${index}`);
    const answer = await unlessAborted(lease.ask(["git --version || exit", ...looks].join("\n")), request.signal);
    const [git = "", ...indexes] = answer.split("\n");
    return { where: link.where, git, found: programs.filter((_program, index) => indexes.includes(String(index))) };
  } finally {
    await lease.close();
  }
}
