import { once } from "node:events";
import { PassThrough } from "node:stream";
import { text } from "node:stream/consumers";
import fc from "fast-check";
import { expect, test } from "vitest";
import { RemoteShell } from "./remote-shell.ts";

function open(readsInput = true) {
  const streams = { stdin: new PassThrough(), stdout: new PassThrough(), stderr: new PassThrough() };
  const pipes = { ...streams, dropsLastOutput: true, close: () => {} };
  const shell = new RemoteShell(pipes, "true", { readsInput });
  const [, token] = /echo "(\w+)/.exec(String(pipes.stdin.read()))!;
  return { pipes, shell, token };
}

function inPieces(stream: PassThrough, whole: string, size: number): void {
  const bytes = Buffer.from(whole);
  for (let at = 0; at < bytes.length; at += size) stream.write(bytes.subarray(at, at + size));
  stream.end();
}

test("a login's words and the script's marks are taken out, however the bytes are split", async () => {
  const words = fc.string({ unit: fc.constantFrom("a", "é", "\n", "\u001e", "0", " ") });
  await fc.assert(
    fc.asyncProperty(words, words, fc.integer({ min: 1, max: 40 }), fc.nat(255), async (banner, said, size, code) => {
      const { pipes, shell, token } = open();
      const output = text(shell.stdout);
      inPieces(pipes.stdout, `${banner}${token} 42\n${said}`, size);
      inPieces(pipes.stderr, `${said.replaceAll("é", "")}\u001e${token} ${code}\n`, size);

      expect([await output, await shell.code, shell.pid]).toEqual([said, code, "42"]);
      expect(shell.complaint).toBe(said.replaceAll("é", ""));
    }),
    { seed: 1 },
  );
});

test("a connection that ends first gives no exit code, and its own words", async () => {
  const { pipes, shell } = open();

  pipes.stderr.end("Connection reset\n");

  expect([await shell.code, shell.complaint]).toEqual([null, "Connection reset\n"]);
});

test("a script that reads nothing is let go only once all its output has come, and has no code if some was dropped", async () => {
  const [whole, cut] = [open(false), open(false)];
  for (const { pipes, token } of [whole, cut]) {
    pipes.stderr.write(`\u001e${token} 3\n`);
    pipes.stdout.write(`${token} 42\nfirst`);
  }
  await once(whole.shell.stderr, "end");
  expect(whole.pipes.stdin.read()).toBeNull();

  whole.pipes.stdout.write(` last\u001e${whole.token} 3\n`);
  cut.pipes.stdout.end();

  expect([await text(whole.shell.stdout), await whole.shell.code]).toEqual(["first last", 3]);
  expect(String(whole.pipes.stdin.read())).toBe(`\n${whole.token}\n`);
  expect(await cut.shell.code).toBeNull();
});

test("one that reads its input has its code at once, and is let go only once all its output has come", async () => {
  const { pipes, shell, token } = open();
  pipes.stdout.write(`${token} 42\nfirst`);
  pipes.stderr.write(`\u001e${token} 3\n`);
  expect([await shell.code, pipes.stdin.read()]).toEqual([3, null]);

  pipes.stdout.write(` last\u001e${token} 3\n`);

  expect([await text(shell.stdout), String(pipes.stdin.read())]).toEqual(["first last", `\n${token}\n`]);
});
