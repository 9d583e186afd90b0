import { messageOf } from "../../engine/contract/errors.ts";
import { printableLines } from "../terminal/printable.ts";
import { red } from "../terminal/style.ts";
import { inPieces } from "./terminal/cells.ts";

type Version = string | number;

/** `show` takes a part of the lines, to have something on the screen sooner. */
type Read = (show: (lines: string[]) => void) => Promise<string[]>;

/** Lines that take time to read, for a frame that can't wait. One read goes on at a time, and a failure is shown. */
export class LoadedLines {
  readonly #onChange: () => void;
  #lines: string[] | undefined;
  #version: Version | undefined;
  #isReading = false;

  constructor(onChange: () => void) {
    this.#onChange = onChange;
  }

  /** The lines of this version, or undefined until they are read. */
  exactly(version: Version, read: Read): string[] | undefined {
    const lines = this.latest(version, read);
    return version === this.#version ? lines : undefined;
  }

  /** An older version's lines stand in while this one's are read. */
  latest(version: Version, read: Read): string[] | undefined {
    if (version !== this.#version && !this.#isReading) void this.#read(version, read);
    return this.#lines;
  }

  async #read(version: Version, read: Read): Promise<void> {
    this.#isReading = true;
    const lines = await read((part) => {
      if (this.#version !== undefined) return;
      this.#lines = part;
      this.#onChange();
    }).catch((error: unknown) => printableLines(messageOf(error)).map(red));
    this.#lines = lines.flatMap(inPieces);
    this.#version = version;
    this.#isReading = false;
    this.#onChange();
  }
}
