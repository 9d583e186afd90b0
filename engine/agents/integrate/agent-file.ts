import { createHash } from "node:crypto";
import { lstatSync, mkdirSync, readdirSync, readFileSync, rmdirSync, rmSync } from "node:fs";
import { isUtf8 } from "node:buffer";
import { dirname, join } from "node:path";
import { z } from "zod";
import { VibeError } from "../../contract/errors.ts";
import { isInside, linkStatsOf, readRecord, realPathOf, statsOf, writeWhole } from "../../system/files.ts";
import { isPresent } from "./locations.ts";
import { EXTENTS, type Extent } from "./syntax.ts";

const BYTE_ORDER_MARK = "\uFEFF";

/** What didn't exist before Vibe wrote to a file. Without it, removal leaves an empty group or folder behind. */
const Receipt = z.object({ made: z.enum(EXTENTS), file: z.boolean(), folders: z.array(z.string()) });
type Receipt = z.infer<typeof Receipt>;

/** A file that belongs to an agent, as it is now. Writing keeps its links, mode and byte order mark. */
export class AgentFile {
  readonly path: string;
  /** Empty if there is no such file. */
  readonly text: string;
  readonly #byteOrderMark: string;
  readonly #receiptFile: string;

  /** @param root The project that the file must stay in, since its links may have come with a clone. */
  constructor(path: string, dataDir: string, root: string | null) {
    this.path = path;
    this.#receiptFile = join(dataDir, "integrations", `${createHash("sha256").update(path).digest("hex")}.json`);
    if (root !== null && !isInside(root, realPathOf(path))) throw this.refusal("leads outside the project");
    const stats = statsOf(path);
    if (isPresent(path) && !stats?.isFile()) throw this.refusal("is neither a file nor a link to one");
    const bytes = stats ? readFileSync(path) : Buffer.alloc(0);
    if (!isUtf8(bytes) || bytes.includes(0)) throw this.refusal("is not UTF-8 text");
    const text = bytes.toString();
    this.#byteOrderMark = text.startsWith(BYTE_ORDER_MARK) ? BYTE_ORDER_MARK : "";
    this.text = text.slice(this.#byteOrderMark.length);
  }

  /** @param problem Completes "The file …". */
  refusal(problem: string): VibeError {
    return new VibeError("bad_config", `${this.path} ${problem}, so it was left as it is. Correct it and try again.`);
  }

  write(text: string): void {
    if (text !== this.text) writeWhole(this.path, this.#byteOrderMark + text);
  }

  /** Writes a text that now has Vibe's part, and notes what has to be made for it. */
  add(text: string, made: Extent): void {
    const receipt: Receipt = { made, file: !isPresent(this.path), folders: missingFolders(dirname(this.path)) };
    mkdirSync(dirname(this.#receiptFile), { recursive: true });
    writeWhole(this.#receiptFile, JSON.stringify(receipt));
    mkdirSync(dirname(this.path), { recursive: true });
    this.write(text);
  }

  /** Writes the text without Vibe's part, and deletes what was made for it and is now empty. */
  undo(without: (made: Extent) => string, unrecorded: Pick<Receipt, "file" | "folders">): void {
    const { made, file, folders } = readRecord(this.#receiptFile, Receipt) ?? { made: "entry", ...unrecorded };
    const text = without(made);
    if (file && text === "" && lstatSync(this.path).isFile()) rmSync(this.path);
    else this.write(text);
    for (const folder of folders) if (isEmptyFolder(folder)) rmdirSync(folder);
    rmSync(this.#receiptFile, { force: true });
  }
}

/** Innermost first. */
function missingFolders(folder: string): string[] {
  return isPresent(folder) ? [] : [folder, ...missingFolders(dirname(folder))];
}

function isEmptyFolder(path: string): boolean {
  return linkStatsOf(path)?.isDirectory() === true && readdirSync(path).length === 0;
}
