// An agent in the sandbox works with copies of its login and settings, so it can plant nothing in the real ones.
import { readFileSync } from "node:fs";
import writeFileAtomic from "write-file-atomic";
import { ifExists, parseJson } from "../../../system/files.ts";
import type { AgentFile } from "../../../system/launcher.ts";
import type { ToPorter } from "./messages.ts";

const RENEWABLE = /token$|^(access|refresh|expires)$|^expir(es_?at|y_date)$|^last_refresh$/i;
const TOKEN = /^[\w.~+/=:-]{1,16384}$/;

/** A provider may void a token once it is renewed, so a login is kept the same on both sides. */
export class Logins {
  readonly #ask: (order: ToPorter) => Promise<string | undefined>;
  /** By the name there: the file here, and the text that each side had when they were last compared. */
  readonly #known = new Map<string, { path: string; ours: string; theirs: string }>();
  #syncing: Promise<unknown> = Promise.resolve();

  constructor(ask: (order: ToPorter) => Promise<string | undefined>) {
    this.#ask = ask;
  }

  async bring(files: AgentFile[]): Promise<void> {
    await this.sync();
    for (const { name, path, isLogin, keys } of files) {
      const text = textOf(path);
      if (text === undefined || this.#known.has(name)) continue;
      await this.#ask({ put: name, text: keys ? withOnly(keys, text) : text });
      if (isLogin && !keys) this.#known.set(name, { path, ours: text, theirs: text });
    }
  }

  sync(): Promise<unknown> {
    const all = (): Promise<unknown> => Promise.allSettled([...this.#known.keys()].map((name) => this.#sync(name)));
    return (this.#syncing = this.#syncing.then(all));
  }

  async #sync(name: string): Promise<void> {
    const known = this.#known.get(name);
    if (!known) return;
    const theirs = await this.#ask({ get: name }).catch(() => undefined);
    const ours = textOf(known.path) ?? "";
    if (ours !== known.ours || theirs === undefined) {
      await this.#ask({ put: name, text: ours });
      known.ours = known.theirs = ours;
    } else if (theirs !== known.theirs) {
      const login = parseJson(ours);
      const renewed = withRenewedTokens(login, parseJson(theirs));
      if (JSON.stringify(renewed) !== JSON.stringify(login))
        writeFileAtomic.sync(known.path, (known.ours = JSON.stringify(renewed, null, 2)));
      known.theirs = theirs;
    }
  }
}

/** The user's login, with new values for the tokens and times that it already has. Nothing else is taken. */
export function withRenewedTokens(ours: unknown, theirs: unknown, key = ""): unknown {
  if (isRecord(ours) && isRecord(theirs))
    return Object.fromEntries(
      Object.entries(ours).map(([name, value]) => [name, withRenewedTokens(value, theirs[name], name)]),
    );
  const isToken = typeof theirs === "number" || (typeof theirs === "string" && TOKEN.test(theirs));
  return RENEWABLE.test(key) && isToken && typeof theirs === typeof ours ? theirs : ours;
}

function withOnly(keys: string[], text: string): string {
  const entries = Object.entries(Object(parseJson(text)) as object);
  return JSON.stringify(Object.fromEntries(entries.filter(([key]) => keys.includes(key))));
}

function isRecord(value: unknown): value is Record<string, unknown> {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

function textOf(path: string): string | undefined {
  return ifExists(() => readFileSync(path, "utf8"));
}
