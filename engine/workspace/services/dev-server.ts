import { finished } from "node:stream/promises";
import { setTimeout as sleep } from "node:timers/promises";
import type { Secrets } from "../../system/secrets.ts";
import type { Exit } from "../../system/supervisor.ts";
import { within } from "../../system/wakeup.ts";
import type { Ground } from "../venue.ts";
import type { DevOutput } from "./dev-output.ts";

const LAST_WORDS_MS = 500;
const FIRST_PROBE_MS = 50;
const PROBE_MS = 1000;
/** A server that restarts itself after an edit misses a probe, and that is no news. */
const MISSES_TO_TELL = 2;

export interface DevLaunch {
  ground: Ground;
  command: string;
  shell: string | true;
  /** Marks its processes. */
  key: string;
  run: { id: string; port: number };
  output: DevOutput;
  secrets: Secrets;
  /** Is told each time that the port begins to answer, or stops. It is told again if it rejects. */
  onProbe: (answers: boolean) => Promise<unknown>;
}

/** Runs on pipes and not in a terminal, so it needs no native code. Its stdin stays open, since many servers end with it. */
export function startDevServer(launch: DevLaunch): { exited: Promise<Exit>; stop: () => Promise<void> } {
  const { ground, command, shell, key, run, output, secrets } = launch;
  const given = ground.environmentFor(run);
  const env = { BROWSER: "none", ...(!given.NO_COLOR && { FORCE_COLOR: "1" }), ...given, PORT: given.VIBE_PORT ?? "" };
  const child = ground.start({ command: ground.devLine(command), args: [], cwd: ground.cwd, env }, key, shell);
  const port = ground.expose(run.port);
  const { stdout, stderr } = child.pipes;
  const drained = [stdout, stderr].map(async (stream) => {
    let rest = "";
    stream.setEncoding("utf8").on("data", (text: string) => {
      const { ready, held } = secrets.maskStart(rest + text);
      rest = held;
      output.write(ready);
    });
    await finished(stream).catch(() => {});
    output.write(rest);
  });
  const ended = new AbortController();
  void child.exited.then(() => ended.abort());
  void Promise.all(drained).then(() => output.close());
  void probe(port.answers, launch.onProbe, ended.signal);
  return {
    exited: child.exited.then(async (exit) => {
      await within(LAST_WORDS_MS, Promise.all(drained));
      // Whatever it put in the background is ended with it.
      return exit.code === 0 ? { ...exit, description: `${exit.description}, but must stay in the foreground` } : exit;
    }),
    stop: () => child.stop().finally(port.close),
  };
}

async function probe(ask: () => Promise<boolean>, onProbe: DevLaunch["onProbe"], signal: AbortSignal): Promise<void> {
  let told = false;
  let misses = 0;
  for (let waitMs = FIRST_PROBE_MS; !signal.aborted; waitMs = told ? PROBE_MS : Math.min(PROBE_MS, waitMs * 1.2)) {
    const answers = await ask();
    misses = answers ? 0 : misses + 1;
    if (answers !== told && (answers || misses >= MISSES_TO_TELL) && !signal.aborted)
      told = await onProbe(answers).then(
        () => answers,
        () => !answers,
      );
    await sleep(waitMs, undefined, { signal }).catch(() => {});
  }
}
