// How a Vibe process shows that it is alive. It holds a named pipe, which Windows removes when the process ends, however
// it ends. The name has a random part, so no later process with that pid has it. This needs no native code.
import { closeSync, openSync } from "node:fs";
import { systemCode } from "../../../contract/errors.ts";
import { UNKNOWN_START } from "../operating-system.ts";

/** Gives the random part, which stands for this process's start. */
export function showPresence(): string {
  const token = crypto.randomUUID();
  const server = process.getBuiltinModule("net").createServer((socket) => socket.destroy());
  // The pipe is made within this call. Only the events come later.
  server.on("error", () => {}).listen({ path: pipeOf(process.pid, token), exclusive: true });
  return server.unref().listening ? token : UNKNOWN_START;
}

export function isPresent(pid: number, token: string): boolean | undefined {
  // It comes from a file, which may have come with a clone, and must not lead to another path.
  if (!/^[\w-]+$/.test(token)) return false;
  try {
    closeSync(openSync(pipeOf(pid, token), "r"));
    return true;
  } catch (error) {
    return presenceFrom(systemCode(error));
  }
}

/** The pipe of a host that is busy or suspended soon has no free end. */
export function presenceFrom(failure: string | undefined): boolean | undefined {
  if (failure === "ENOENT") return false;
  return failure === "EBUSY" ? true : undefined;
}

function pipeOf(pid: number, token: string): string {
  return `\\\\.\\pipe\\vibe-${pid}-${token}`;
}
