import { expect, test } from "vitest";
import { parseJobPids, parseProcessRecords, valueInBlock, wordsOfCommandLine } from "./records.ts";

/** 2026-03-12T14:30:00Z. */
const NOW = 134177994000000000n;

function chainOf(rows: [pid: number, parent: number, seconds: number, threads?: number][]): Buffer {
  const records = rows.map(([pid, parent, seconds, threads = 2], index) => {
    // Each record is followed by one for each of its threads.
    const record = Buffer.alloc(256 + 80 * threads);
    record.writeUInt32LE(index === rows.length - 1 ? 0 : record.length, 0);
    record.writeUInt32LE(threads, 4);
    record.writeBigInt64LE(NOW + BigInt(seconds) * 10_000_000n, 32);
    record.writeBigUInt64LE(BigInt(pid), 80);
    record.writeBigUInt64LE(BigInt(parent), 88);
    return record;
  });
  return Buffer.concat([...records, Buffer.alloc(512)]);
}

test("a process is no child of a later one that has its dead parent's pid", () => {
  const chain = chainOf([
    [0, 0, 0],
    [4120, 900, 0],
    [5008, 4120, 5],
    [6116, 7200, 6],
    [7200, 4120, 9],
    [7304, 4120, 9, 0],
  ]);
  const records = parseProcessRecords(chain);
  expect(records.map(({ pid, parent }) => `${pid} of ${parent}`)).toEqual([
    "4120 of 0",
    "5008 of 4120",
    "6116 of 0",
    "7200 of 4120",
  ]);
  expect(records[0]).toMatchObject({ started: String(NOW), startedAt: Date.UTC(2026, 2, 12, 14, 30) });
});

test("a job lists its pids", () => {
  const list = Buffer.from("0200000002000000" + "1810000000000000" + "9013000000000000" + "0000000000000000", "hex");
  expect(parseJobPids(list)).toEqual([4120, 5008]);
});

test("a variable is found whatever its case, and not in what lies beyond the block", () => {
  const block = "=C:=C:\\work\0NOT_VIBE_PROCESS=no\0Path=C:\\Windows\0vibe_process=run/1/x/2\0\0STALE=yes\0";
  expect(["VIBE_PROCESS", "PATH", "STALE"].map((name) => valueInBlock(block, name))).toEqual([
    "run/1/x/2",
    "C:\\Windows",
    undefined,
  ]);
});

test.for([
  [
    String.raw`"C:\Program Files\Git\cmd\git.exe" -c core.hooksPath=C:/x merge --ff-only`,
    ["git", "-c", "core.hooksPath=C:/x", "merge", "--ff-only"],
  ],
  [
    String.raw`node.EXE  mcp -C "C:\My Work\\" \\server\share ""`,
    ["node", "mcp", "-C", "C:\\My Work\\", "\\\\server\\share", ""],
  ],
  [String.raw`bash -c "echo \"a b\" && exit"`, ["bash", "-c", 'echo "a b" && exit']],
  ["", [""]],
] as const)("the words of %s", ([line, words]) => {
  expect(wordsOfCommandLine(line)).toEqual(words);
});
