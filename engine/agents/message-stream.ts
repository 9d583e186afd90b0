import { DEFAULT_MAX_MESSAGE_BYTES, type AnyMessage, type Stream } from "@agentclientprotocol/sdk/unstable";
import type { Readable, Writable } from "node:stream";
import { parseJson } from "../system/files.ts";

/**
 * ACP's messages over a process's stdio. The SDK's own stream reads without limit into a queue, so a flood would fill the
 * memory. This one reads only when asked, and a fast agent waits on its pipe.
 *
 * @param intercept Sees each message after the SDK has dealt with those before it. True keeps it from the SDK.
 */
export function messageStream(stdin: Writable, stdout: Readable, intercept: (message: object) => boolean): Stream {
  const messages = messagesFrom(stdout, intercept);
  const pull = async (controller: ReadableStreamDefaultController<AnyMessage>): Promise<void> => {
    const next = await messages.next();
    if (next.done) controller.close();
    else controller.enqueue(next.value);
  };
  const write = (message: AnyMessage): Promise<void> =>
    new Promise((resolve, reject) =>
      stdin.write(`${JSON.stringify(message)}\n`, (error) => (error ? reject(error) : resolve())),
    );
  return { readable: new ReadableStream({ pull }, { highWaterMark: 0 }), writable: new WritableStream({ write }) };
}

async function* messagesFrom(stdout: Readable, intercept: (message: object) => boolean): AsyncGenerator<AnyMessage> {
  let unfinished = "";
  for await (const text of stdout.setEncoding("utf8") as AsyncIterable<string>) {
    const lines = text.split("\n");
    lines[0] = unfinished + lines[0];
    unfinished = lines.pop() ?? "";
    if (unfinished.length > DEFAULT_MAX_MESSAGE_BYTES) throw new Error("it sent a message of over 32 MiB");
    for (const line of lines) {
      // Some agents also print their own logs here.
      const message = parseJson(line);
      if (typeof message === "object" && message !== null && "jsonrpc" in message && !intercept(message))
        yield message as AnyMessage;
    }
  }
}
