// The client library's own exec and port-forward have no back-pressure, so they would hold a whole repository in memory.
import { Readable, Writable } from "node:stream";
import type { WebSocket } from "ws";

/** Load balancers drop a connection that is silent for a minute. */
const PING_MS = 20_000;
const END_OF_CHANNEL = 255;

/** The numbered streams of one WebSocket to a pod. A message's first byte is its channel. They never emit an error. */
export class Channels {
  /** Resolves once the connection has ended, with what went wrong if it never began. */
  readonly closed: Promise<unknown>;
  readonly #closing = new AbortController();
  readonly #opened: Promise<WebSocket | undefined>;
  readonly #outputs = new Map<number, { stream: Readable; skip: number }>();
  /** The outputs whose readers have fallen behind. */
  readonly #full = new Set<number>();
  #socket: WebSocket | undefined;

  constructor(open: (signal: AbortSignal) => Promise<WebSocket>) {
    const opening = open(this.#closing.signal);
    this.#opened = opening.catch(() => undefined);
    this.closed = opening.then(
      (socket) => this.#serve(socket),
      (error: unknown) => (this.#closing.signal.aborted ? undefined : error),
    );
  }

  /** @param skip How many bytes at its start are not content. */
  output(channel: number, skip = 0): Readable {
    const makeRoom = (): void => {
      if (this.#full.delete(channel) && this.#full.size === 0) this.#socket?.resume();
    };
    const stream = new Readable({ read: makeRoom }).once("close", makeRoom);
    this.#outputs.set(channel, { stream, skip });
    // A turn later, so that whoever awaits `closed` can still add last words.
    void this.closed.then(() => setImmediate(() => stream.push(null)));
    return stream;
  }

  /** @param onEnd For a protocol that can't say that an input has ended. */
  input(channel: number, onEnd?: () => void): Writable {
    return new Writable({
      write: (chunk: Buffer, _encoding, done) => this.#send(Buffer.concat([Buffer.of(channel), chunk]), done),
      final: (done) => {
        if (!onEnd) return this.#send(Buffer.of(END_OF_CHANNEL, channel), done);
        onEnd();
        done();
      },
    });
  }

  close(): void {
    this.#closing.abort();
    this.#socket?.terminate();
  }

  /** What is written after the connection's end is dropped. */
  #send(message: Buffer, onSent: () => void): void {
    void this.#opened.then((socket) => (socket ? socket.send(message, () => onSent()) : onSent()));
  }

  #serve(socket: WebSocket): Promise<undefined> {
    this.#socket = socket;
    const timer = setInterval(() => socket.ping(), PING_MS).unref();
    socket.on("message", (message: Buffer) => this.#receive(message)).resume();
    if (this.#closing.signal.aborted) socket.terminate();
    return new Promise((resolve) =>
      socket.once("close", () => {
        clearInterval(timer);
        resolve(undefined);
      }),
    );
  }

  #receive(message: Buffer): void {
    const [channel = -1] = message;
    const output = this.#outputs.get(channel);
    if (!output || output.stream.destroyed) return;
    const content = message.subarray(1 + output.skip);
    output.skip = 0;
    if (content.length === 0 || output.stream.push(content)) return;
    this.#full.add(channel);
    this.#socket?.pause();
  }
}
