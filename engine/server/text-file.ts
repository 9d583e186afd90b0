import { createReadStream } from "node:fs";

const HEADERS = { "Content-Type": "text/plain; charset=utf-8", "Accept-Ranges": "bytes" };

/** Sends the first `bytes` of a file that may still be growing, or the part of them that a Range header asks for. */
export function textFile({ file, bytes }: { file: string; bytes: number }, rangeHeader = ""): Response {
  const range = parseRange(rangeHeader, bytes);
  const { start, end } = range ?? { start: 0, end: bytes - 1 };
  if (range && start > end)
    return new Response(null, { status: 416, headers: { "Content-Range": `bytes */${bytes}` } });
  const headers = {
    ...HEADERS,
    "Content-Length": String(end - start + 1),
    ...(range && { "Content-Range": `bytes ${start}-${end}/${bytes}` }),
  };
  // Given the generator itself, Node 20's Response throws an uncaught error if the client hangs up as it ends.
  const body = bytes === 0 ? null : ReadableStream.from(read(file, start, end));
  return new Response(body, { status: range ? 206 : 200, headers });
}

/** The file is opened on the first read, since the body of a HEAD request is dropped unread. */
async function* read(file: string, start: number, end: number): AsyncGenerator<Uint8Array> {
  yield* createReadStream(file, { start, end });
}

/** Undefined for anything but one range of bytes. HTTP lets a server answer those with the whole. */
function parseRange(header: string, bytes: number): { start: number; end: number } | undefined {
  const [, first, last] = /^bytes=(\d*)-(\d*)$/.exec(header) ?? [];
  if (first) return { start: Number(first), end: Math.min(last ? Number(last) : Infinity, bytes - 1) };
  return last ? { start: Math.max(0, bytes - Number(last)), end: bytes - 1 } : undefined;
}
