import { randomBytes } from "node:crypto";
import { Transform, type Readable, type TransformCallback, type Writable } from "node:stream";
import { shellWord } from "../../system/shell-word.ts";
import type { Pipes } from "./runner.ts";

/** What is said before a script begins, as by a login banner, may not go on for ever. */
const GREETING_BYTES = 64 * 1024;
const TAIL_CHARS = 2000;

export type Variables = Record<string, string>;

/** Sets the shell's variables, and exports none. */
export function assignments(variables: Variables): string {
  return Object.entries(variables)
    .map(([name, value]) => `${name}=${shellWord(value)}\n`)
    .join("");
}

/**
 * One script at the other end of a link. The script marks its own start and end in its outputs, so that nothing which a
 * login prints is taken for its output, and no failure of the connection for its exit code.
 */
export class RemoteShell {
  readonly stdin: Writable;
  readonly stdout: Readable;
  readonly stderr: Readable;
  /** Null if the connection ended first. */
  readonly code: Promise<number | null>;
  readonly close: () => void;
  /** Of the shell there, once the script has begun. */
  pid = "";
  /** The end of what it, or the connection, has complained of. */
  complaint = "";

  /** @param readsInput If not, its code is known only once all of its output has been read. */
  constructor(pipes: Pipes, script: string, { readsInput = true } = {}) {
    const token = randomBytes(8).toString("hex");
    const mark = `printf '\\036${token} %s\\n' $code`;
    // It stays until it is told that all has come. Only where it must, since a connection that has gone silent never tells it.
    const stay = pipes.dropsLastOutput ? `while read -r line && [ "$line" != ${token} ]; do :; done` : ":";
    const body = `(\n${script}\n)${readsInput ? "" : " </dev/null"}`;
    const whole = `echo "${token} $$"\n${body}\ncode=$?; ${mark} >&2; ${mark}; ${stay}`;
    pipes.stdin.write(`${whole.replaceAll("\\", "\\\\").replaceAll("\n", "\\n")}\n`);
    const [stdout, stderr] = [new UntilEnd(token), new UntilEnd(token)];
    const output = passOn(pipes.stdout, new FromStart(token, (pid) => (this.pid = pid)));
    this.stdin = pipes.stdin;
    this.stdout = output.pipe(stdout);
    this.stderr = passOn(pipes.stderr, stderr);
    this.stderr.on("data", (chunk: Buffer) => {
      this.complaint = (this.complaint + chunk.toString()).slice(-TAIL_CHARS);
    });
    this.code = stderr.code.then((code) => (code === null || readsInput ? code : stdout.code));
    void Promise.all([stdout.code, stderr.code]).then((codes) => {
      if (pipes.dropsLastOutput && !codes.includes(null) && pipes.stdin.writable) pipes.stdin.write(`\n${token}\n`);
    });
    this.close = () => {
      stdout.settle(null);
      pipes.close();
    };
  }
}

/** However the source ends, what came before is still read. */
function passOn(source: Readable, filter: Transform): Readable {
  return source.once("close", () => filter.end()).pipe(filter);
}

class FromStart extends Transform {
  readonly #start: RegExp;
  readonly #onStart: (pid: string) => void;
  #before: string | undefined = "";

  constructor(token: string, onStart: (pid: string) => void) {
    super();
    this.#start = new RegExp(`${token} (\\d+)\\n`);
    this.#onStart = onStart;
  }

  override _transform(chunk: Buffer, _encoding: string, done: TransformCallback): void {
    if (this.#before === undefined) return done(null, chunk);
    const text = this.#before + chunk.toString("latin1");
    const found = this.#start.exec(text);
    this.#before = found ? undefined : text.slice(-GREETING_BYTES);
    if (!found) return done();
    this.#onStart(found[1] ?? "");
    done(null, Buffer.from(text.slice(found.index + found[0].length), "latin1"));
  }
}

/** Ends at the mark of the script's end. */
class UntilEnd extends Transform {
  /** Null if there was no mark. */
  readonly code: Promise<number | null>;
  settle: (code: number | null) => void = () => {};
  readonly #lead: string;
  #held: string | undefined = "";

  constructor(token: string) {
    super();
    this.#lead = `\u001e${token} `;
    this.code = new Promise((resolve) => (this.settle = resolve));
    for (const ending of ["finish", "close"]) this.once(ending, () => setImmediate(this.settle, null));
  }

  override _transform(chunk: Buffer, _encoding: string, done: TransformCallback): void {
    if (this.#held === undefined) return done();
    const text = this.#held + chunk.toString("latin1");
    const at = text.includes(this.#lead) ? text.indexOf(this.#lead) : text.lastIndexOf("\u001e");
    const rest = at < 0 ? "" : text.slice(at);
    const isEnd = rest.startsWith(this.#lead);
    const code = isEnd ? /^(\d{1,3})\n/.exec(rest.slice(this.#lead.length))?.[1] : undefined;
    const mayBeEnd = this.#lead.startsWith(rest) || (isEnd && rest.length < this.#lead.length + 4);
    this.#held = code ? undefined : mayBeEnd ? rest : "";
    this.push(Buffer.from(code || mayBeEnd ? text.slice(0, text.length - rest.length) : text, "latin1"));
    if (code) {
      this.push(null);
      this.settle(Number(code));
    }
    done();
  }

  /** What looked like the start of a mark was output after all. */
  override _flush(done: TransformCallback): void {
    done(null, this.#held ? Buffer.from(this.#held, "latin1") : undefined);
  }
}
