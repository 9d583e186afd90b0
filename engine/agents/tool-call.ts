import type { Diff, ImageContent, ToolCallUpdate } from "@agentclientprotocol/sdk/unstable";
import { FILE_HEADERS_ONLY, formatPatch, structuredPatch } from "diff";
import { readFileSync } from "node:fs";
import { isAbsolute, relative, sep } from "node:path";
import type { ToolDetails } from "../contract/events.ts";
import { LIMITS } from "../contract/limits.ts";
import { isInside, statsOf } from "../system/files.ts";
import { shellWord } from "../system/shell-word.ts";
import { valueAt, type AgentEntry } from "./registry.ts";

const PATH_KEY = /^((file|notebook|old|new|source|dest|destination|target)_?)?path$|^(source|destination)$/i;
const FOLDER_KEY = /^(cwd|workdir|dir_path|directory)$/;
const REASON_KEYS = ["description", "justification", "reason"];
const USUAL_DELTA = "_meta.terminal_output_delta.data";
const USUAL_EXIT_CODE = "_meta.terminal_exit.exit_code";
/** Past this many changed lines, comparing takes long enough to stall other runs. */
const MAX_DIFF_LINES = 2000;

/** What an agent has said so far about one tool call. Each update replaces the fields that it carries. */
export class ToolCall {
  readonly #worktree: string;
  readonly #fields: AgentEntry["output"];
  #said: Partial<ToolCallUpdate> = {};
  #diffs: Diff[] = [];
  #text = "";
  #appended = "";
  #outputFile: string | undefined;
  #foreword = "";
  images: ImageContent[] = [];
  exitCode: number | undefined;

  constructor(worktree: string, fields: AgentEntry["output"]) {
    this.#worktree = worktree;
    this.#fields = fields;
  }

  apply(update: ToolCallUpdate): void {
    const given = Object.entries(update).filter(([, value]) => value !== undefined && value !== null);
    this.#said = { ...this.#said, ...Object.fromEntries(given) };
    const content = update.content ?? [];
    const diffs = content.filter((item) => item.type === "diff");
    if (diffs.length > 0) this.#diffs = diffs;
    const texts = content.flatMap((item) =>
      item.type === "content" && item.content.type === "text" ? item.content.text : [],
    );
    // Before a call runs, its content describes it and is not its output.
    if (texts.length > 0 && (update.status ?? this.status) === "pending") this.#foreword = texts.join("\n");
    else if (texts.length > 0) this.#text = texts.join("\n");
    const images = content.flatMap((item) =>
      item.type === "content" && item.content.type === "image" ? item.content : [],
    );
    if (images.length > 0) this.images = images;
    const code = valueAt(update, this.#fields?.exit_code ?? USUAL_EXIT_CODE);
    if (Number.isSafeInteger(code)) this.exitCode = Number(code);
    const delta = textAt(update, this.#fields?.delta ?? USUAL_DELTA);
    if (delta && this.#appended.length < LIMITS.toolOutputBytes) this.#appended += delta;
    this.#outputFile = textAt(update, this.#fields?.file) ?? this.#outputFile;
  }

  get name(): string {
    return this.#said.name ?? this.#said.kind ?? "other";
  }

  get status(): NonNullable<ToolCallUpdate["status"]> {
    return this.#said.status ?? "pending";
  }

  /** Many agents announce a call while the model is still writing its input. */
  get isDescribed(): boolean {
    const { rawInput } = this.#said;
    return this.status !== "pending" || this.#diffs.length > 0 || !(isRecord(rawInput) && isBlank(rawInput));
  }

  /** Every path that the call names, as the agent wrote it. */
  get paths(): string[] {
    const { rawInput, locations } = this.#said;
    const inputs = Object.entries(isRecord(rawInput) ? rawInput : {}).flatMap(([key, value]) =>
      PATH_KEY.test(key) && typeof value === "string" ? value : [],
    );
    return [...[...(locations ?? []), ...this.#diffs].map(({ path }) => path), ...inputs];
  }

  /** The folders that it names to run in. */
  get folders(): string[] {
    const { rawInput } = this.#said;
    return Object.entries(isRecord(rawInput) ? rawInput : {}).flatMap(([key, value]) =>
      FOLDER_KEY.test(key) && typeof value === "string" ? value : [],
    );
  }

  /** Why the agent wants to make the call, if it says. */
  get explanation(): string | undefined {
    const stated = REASON_KEYS.map((key) => textAt(this.#said.rawInput, key));
    return [...stated, this.#foreword].find((text) => text?.trim())?.trim();
  }

  /** What it has put out so far, while it runs. */
  get partialOutput(): string {
    return this.#appended || this.#text;
  }

  details(): ToolDetails {
    const { title, kind, rawInput } = this.#said;
    const command = this.#command();
    const paths = [...new Set(this.paths.map((path) => this.#shorten(path)))].filter(Boolean);
    // Codex gives every patch this title.
    const named = title === "Edit files" && paths.length > 0 ? `Edit ${paths.join(", ")}` : title;
    return {
      title: (named || command || this.#said.name || "Unnamed tool").replaceAll(this.#worktree + sep, ""),
      tool_kind: kind ?? "other",
      input: rawInput ?? {},
      ...(command !== undefined && { command }),
      paths,
      ...(this.#diffs.length > 0 && this.#patch()),
    };
  }

  /** The most complete form of the output that the agent gave. */
  output(): string {
    const { rawOutput } = this.#said;
    const file = this.#outputFile;
    const stats = file ? statsOf(file) : undefined;
    if (file && stats?.isFile() && stats.size <= LIMITS.toolOutputBytes) return readFileSync(file, "utf8");
    if (this.#appended) return this.#appended;
    if (typeof rawOutput === "string" && rawOutput) return rawOutput;
    return this.#text || (rawOutput && this.images.length === 0 ? JSON.stringify(rawOutput, null, 2) : "");
  }

  #command(): string | undefined {
    const { kind, rawInput, title } = this.#said;
    if (kind !== "execute") return undefined;
    // An agent that sends no input puts the command in the title.
    const command: unknown = isRecord(rawInput) ? (rawInput.command ?? rawInput.cmd) : (rawInput ?? title);
    if (Array.isArray(command)) return command.map((word) => shellWord(String(word))).join(" ");
    return typeof command === "string" ? command : undefined;
  }

  #patch(): Pick<ToolDetails, "patch" | "changes"> {
    const patches = this.#diffs.map(({ path, oldText, newText }) => {
      const names = [oldText ? `a/${this.#shorten(path)}` : "/dev/null", `b/${this.#shorten(path)}`] as const;
      const compare = (before: string, after: string): ReturnType<typeof structuredPatch> | undefined =>
        structuredPatch(...names, before, after, undefined, undefined, { context: 3, maxEditLength: MAX_DIFF_LINES });
      return compare(oldText ?? "", newText) ?? replacement(names, oldText ?? "", newText);
    });
    const lines = patches.flatMap(({ hunks }) => hunks.flatMap((hunk) => hunk.lines));
    const marked = (mark: string): number => lines.filter((line) => line.startsWith(mark)).length;
    return {
      patch: patches.map((patch) => formatPatch(patch, FILE_HEADERS_ONLY)).join(""),
      changes: {
        files: new Set(this.#diffs.map(({ path }) => path)).size,
        additions: marked("+"),
        deletions: marked("-"),
      },
    };
  }

  #shorten(path: string): string {
    return isAbsolute(path) && isInside(this.#worktree, path) ? relative(this.#worktree, path) : path;
  }
}

/** A patch that removes every old line and adds every new one. */
function replacement(
  [oldFileName, newFileName]: readonly [string, string],
  before: string,
  after: string,
): NonNullable<ReturnType<typeof structuredPatch>> {
  const linesOf = (text: string, mark: string): string[] =>
    text === ""
      ? []
      : text
          .replace(/\n$/, "")
          .split("\n")
          .map((line) => mark + line);
  const [removed, added] = [linesOf(before, "-"), linesOf(after, "+")];
  const hunk = {
    oldStart: 1,
    oldLines: removed.length,
    newStart: 1,
    newLines: added.length,
    lines: removed.concat(added),
  };
  return { oldFileName, newFileName, oldHeader: undefined, newHeader: undefined, hunks: [hunk] };
}

function isRecord(value: unknown): value is Record<string, unknown> {
  return typeof value === "object" && value !== null;
}

function isBlank(input: Record<string, unknown>): boolean {
  return Object.keys(input).every((key) => key === "cwd");
}

function textAt(message: unknown, field: string | undefined): string | undefined {
  const value = valueAt(message, field);
  return typeof value === "string" ? value : undefined;
}
