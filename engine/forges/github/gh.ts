// GitHub is asked through the user's own `gh`, so Vibe needs no token of its own.
import type { Readable } from "node:stream";
import { text } from "node:stream/consumers";
import type { ForgeSite } from "../../contract/forge.ts";
import { homeOf, type Environment } from "../../system/environment.ts";
import { system } from "../../system/os/index.ts";
import { Supervised } from "../../system/supervisor.ts";
import { TIMED_OUT, within } from "../../system/wakeup.ts";
import type { Line } from "../forge.ts";
import { GH_TOKENS, readBody, TIMEOUT_MS, tokenOf, type Answer, type Request, type Transport } from "../transport.ts";
import { offline, refused, signedOut, timedOut } from "../troubles.ts";

const NOT_SIGNED_IN = 4;
/** A recent gh prints no log with colours unless it is given this, and an older one doesn't know it. */
const ALLOW_CODES = "--allow-escape-sequences";
const ALTERS_OUTPUT = /^(GH_(REPO|HOST|FORCE_TTY|DEBUG|PAGER)|DEBUG|PAGER|CLICOLOR(_FORCE)?)$/i;
const QUIET = { GH_PROMPT_DISABLED: "1", GH_NO_UPDATE_NOTIFIER: "1", GH_TELEMETRY: "0", GH_PAGER: "", NO_COLOR: "1" };

export class Gh implements Transport {
  readonly root: string;
  readonly signInAdvice: string;
  readonly #site: ForgeSite;
  readonly #line: Line;
  readonly #host: string;

  constructor(site: ForgeSite, line: Line) {
    this.#site = site;
    this.#line = line;
    this.#host = new URL(site.url).host;
    this.root = isCloud(this.#host) ? `https://api.${this.#host}/` : `https://${this.#host}/api/v3/`;
    this.signInAdvice = site.token_env
      ? `Set ${site.token_env} to a valid access token, and start Vibe again.`
      : `Run \`gh auth login --hostname ${this.#host}\`.`;
  }

  async ask(request: Request): Promise<Answer> {
    let result = await this.#run(request, request.isLog ? [ALLOW_CODES] : []);
    if (result.stderr.includes(`unknown flag: ${ALLOW_CODES}`)) result = await this.#run(request, []);
    const { answer, code, stderr } = result;
    // gh fails for any status from 300 up. With a lower one, it failed because the body was cut short.
    if (answer && (code === 0 || answer.status >= 300)) return answer;
    if (code === NOT_SIGNED_IN) throw signedOut(this.#site, this.signInAdvice);
    if (/invalid hostname/.test(stderr)) throw refused(this.#site, "gh takes no port in a forge's address.");
    if (/failed to (read|load|migrate).*config|invalid config/i.test(stderr)) {
      throw signedOut(this.#site, "gh can't read its configuration. Run `gh auth status` to see why.");
    }
    throw offline(this.#site);
  }

  async #run(
    { method, path, body, etag, isLog }: Request,
    flags: string[],
  ): Promise<{ answer: Answer | undefined; code: number | null; stderr: string }> {
    const { env, uuid = "forge", signal } = this.#line;
    const command = system.programs.find("gh", { ...env, PATH: env.PATH ?? "" });
    if (!command) {
      throw signedOut(this.#site, `Install GitHub's gh from https://cli.github.com. ${this.signInAdvice}`);
    }
    const headers = ["Accept: application/vnd.github+json", ...(etag ? [`If-None-Match: ${etag}`] : [])];
    const args = [
      ["api", "--hostname", this.#host, "--include", "--method", method, ...flags],
      headers.flatMap((header) => ["--header", header]),
      body ? ["--header", "Content-Type: application/json", "--input", "-"] : [],
      ["--", path],
    ].flat();
    const plan = { command, args, env: ghEnvironment(this.#site, this.#line), cwd: homeOf(env) };
    const child = new Supervised(plan, uuid, { stdio: "pipe", mayLeaveDaemon: true });
    const { stdin, stdout, stderr } = child.pipes;
    stdin.on("error", () => {}).end(body && JSON.stringify(body));
    try {
      const ended = Promise.all([readAnswer(this.#site, stdout, isLog), text(stderr), child.exited]);
      const result = await within(TIMEOUT_MS, ended, signal);
      if (result === TIMED_OUT) throw timedOut(this.#site, TIMEOUT_MS);
      return { answer: result[0], stderr: result[1], code: result[2].code };
    } catch (error) {
      await child.stop();
      throw error;
    }
  }
}

function isCloud(host: string): boolean {
  return host === "github.com" || host.endsWith(".ghe.com");
}

export function ghEnvironment(site: ForgeSite, line: Line): Environment {
  const token = tokenOf(site, line);
  const kept = Object.entries(line.env).filter(
    ([name]) => !ALTERS_OUTPUT.test(name) && !(token && GH_TOKENS.test(name)),
  );
  const variable = isCloud(new URL(site.url).host) ? "GH_TOKEN" : "GH_ENTERPRISE_TOKEN";
  return { ...Object.fromEntries(kept), ...QUIET, ...(token && { [variable]: token }) };
}

/** Reads what `gh api --include` prints. Undefined if that is no answer. */
async function readAnswer(site: ForgeSite, output: Readable, isLog?: boolean): Promise<Answer | undefined> {
  let head: string | undefined;
  async function* afterHead(): AsyncIterable<Buffer> {
    let start = Buffer.alloc(0);
    for await (const chunk of output as AsyncIterable<Buffer>) {
      if (head !== undefined) {
        yield chunk;
        continue;
      }
      start = Buffer.concat([start, chunk]);
      const end = start.indexOf("\n\r\n");
      if (end < 0) continue;
      head = start.toString("utf8", 0, end);
      yield start.subarray(end + 3);
    }
  }
  const body = await readBody(site, afterHead(), isLog);
  const status = /^HTTP\/\S+ (\d{3})/.exec(head ?? "")?.[1];
  if (head === undefined || status === undefined) return undefined;
  const fields = [...head.matchAll(/^([\w-]+): (.*)$/gm)].map(([, name = "", value]) => [name.toLowerCase(), value]);
  return { status: Number(status), headers: Object.fromEntries(fields) as Answer["headers"], body };
}
