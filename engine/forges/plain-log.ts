import { stripVTControlCharacters } from "node:util";
import { MOST_LOG_BYTES } from "./transport.ts";

const TIMESTAMP = /^\uFEFF?\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d(\.\d+)?Z ?/gm;

/** The end of a job's log, without terminal codes or the time at the start of each line. */
export function plainLog(log: string): string {
  const plain = stripVTControlCharacters(log)
    .replace(TIMESTAMP, "")
    .replace(/\r+\n?/g, "\n")
    .replace(/[^\P{Cc}\n\t]/gu, "");
  const bytes = Buffer.from(plain);
  if (bytes.length <= MOST_LOG_BYTES) return plain;
  // The cut may fall inside a character.
  return bytes
    .subarray(-MOST_LOG_BYTES)
    .toString()
    .replace(/^\uFFFD+/, "");
}
