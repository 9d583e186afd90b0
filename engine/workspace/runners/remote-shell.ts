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

  constructor(pipes: Pipes, script: string) {
    const token = randomBytes(8).toString("hex");
    const whole = `echo "${token} $$"\n(\n${script}\n)\nprintf '\\036${token} %s\\n' $? >&2`;
    pipes.stdin.write(`${whole.replaceAll("\\", "\\\\").replaceAll("\n", "\\n")}\n`);
    const stderr = new UntilEnd(token);
    this.stdin = pipes.stdin;
    this.stdout = passOn(pipes.stdout, new FromStart(token, (pid) => (this.pid = pid)));
    this.stderr = passOn(pipes.stderr, stderr);
    this.stderr.on("data", (chunk: Buffer) => {
      this.complaint = (this.complaint + chunk.toString()).slice(-TAIL_CHARS);
    });
    this.code = new Promise((resolve) => stderr.once("code", resolve).once("end", () => resolve(null)));
    this.close = pipes.close;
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

class UntilEnd extends Transform {
  readonly #lead: string;
  #held = "";

  constructor(token: string) {
    super();
    this.#lead = `\u001e${token} `;
  }

  override _transform(chunk: Buffer, _encoding: string, done: TransformCallback): void {
    const text = this.#held + chunk.toString("latin1");
    const at = text.includes(this.#lead) ? text.indexOf(this.#lead) : text.lastIndexOf("\u001e");
    const rest = at < 0 ? "" : text.slice(at);
    const isEnd = rest.startsWith(this.#lead);
    const code = isEnd ? /^(\d{1,3})\n/.exec(rest.slice(this.#lead.length))?.[1] : undefined;
    const mayBeEnd = this.#lead.startsWith(rest) || (isEnd && rest.length < this.#lead.length + 4);
    this.#held = !code && mayBeEnd ? rest : "";
    this.push(Buffer.from(code || mayBeEnd ? text.slice(0, text.length - rest.length) : text, "latin1"));
    if (code) this.emit("code", Number(code));
    done();
  }
}
