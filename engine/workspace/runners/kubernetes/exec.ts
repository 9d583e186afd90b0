import type { Readable, Writable } from "node:stream";
import type { V1Status } from "@kubernetes/client-node";
import { messageOf } from "../../../contract/errors.ts";
import { Channels } from "./channels.ts";
import type { Cluster } from "./cluster.ts";
import { CONTAINER, ROOT } from "./pod-spec.ts";
import { explain, TOO_OLD } from "./refusals.ts";

/** An older server takes the second, and can then be told from one that refuses. */
const PROTOCOLS = ["v5.channel.k8s.io", "v4.channel.k8s.io"];
const CHANNEL = { stdin: 0, stdout: 1, stderr: 2, status: 3, sizes: 4 };
/** A pod's user may have no home folder, and its root may be read-only. No agent starts without these two. */
const FIND_FOLDERS = `
touch "\${HOME:-/none}/." 2>/dev/null || { export HOME=${ROOT}/home; mkdir -p "$HOME"; }
touch "\${TMPDIR:-/tmp}/." 2>/dev/null || { export TMPDIR=${ROOT}/tmp; mkdir -p "$TMPDIR"; }
`;

export interface Execution {
  channels: Channels;
  stdin: Writable;
  stdout: Readable;
  /** Ends with the reason, if the program could not be started. */
  stderr: Readable;
  /** Takes the terminal's size, as JSON. */
  sizes: Writable;
  /** Null if the program could not be started, or the connection ended first. */
  code: Promise<number | null>;
}

/** Runs a line of `sh` in Vibe's container of a pod. */
export function exec(cluster: Cluster, pod: string, line: string, { tty = false } = {}): Execution {
  const query = new URLSearchParams({ container: CONTAINER, stdin: "true", stdout: "true" });
  query.set(tty ? "tty" : "stderr", "true");
  for (const word of ["sh", "-c", FIND_FOLDERS + line]) query.append("command", word);
  const channels = new Channels(async (signal) => {
    const socket = await cluster.upgrade(
      `${cluster.namespacePath}/pods/${pod}/exec?${query.toString()}`,
      PROTOCOLS,
      signal,
    );
    if (socket.protocol === PROTOCOLS[0]) return socket;
    socket.terminate();
    throw new Error(TOO_OLD);
  });
  const stderr = channels.output(CHANNEL.stderr);
  const status = channels.output(CHANNEL.status);
  let ending: Ending = {};
  status.on("data", (message: Buffer) => {
    ending = endingOf(message);
    // The server may wait for the client to hang up.
    channels.close();
  });
  const code = channels.closed.then((error) => {
    const problem = error ? messageOf(explain(error, cluster.context)) : ending.problem;
    if (problem) stderr.push(`${problem}\n`);
    return ending.code ?? null;
  });
  const [stdin, sizes] = [channels.input(CHANNEL.stdin), channels.input(CHANNEL.sizes)];
  return { channels, stdin, stdout: channels.output(CHANNEL.stdout), stderr, sizes, code };
}

interface Ending {
  code?: number;
  problem?: string;
}

function endingOf(json: Buffer): Ending {
  try {
    const { status, message, details } = JSON.parse(json.toString()) as V1Status;
    const code = status === "Success" ? "0" : details?.causes?.find(({ reason }) => reason === "ExitCode")?.message;
    return code ? { code: Number(code) } : { problem: message };
  } catch {
    return { problem: json.toString() };
  }
}
