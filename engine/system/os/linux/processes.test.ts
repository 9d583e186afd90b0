import { expect, test } from "vitest";
import { mayHaveWrapped, parsePidCount, parseStat } from "./processes.ts";

const REST = "1042 0 3 0 12 4 0 0 20 0 11 0 8231905 1081344000 11520 18446744073709551615 1 1 0 0 0 0 0 4096 17922";

test("a stat line is read from the end of the name, whatever is in that", () => {
  expect(parseStat(`4711 (a) S 1 (b) S 4700 4690 4690 34816 4711 4194304 ${REST}\n`)).toEqual({
    parent: 4700,
    group: 4690,
    started: "8231905",
    isKernel: false,
  });
  expect(parseStat(`9 (kworker/0:1) I 2 0 0 0 -1 69238880 ${REST}\n`)?.isKernel).toBe(true);
});

test.for([`4711 (node) Z 1 4690 4690 0 -1 4227084 ${REST}\n`, ""])("a process that has ended has no entry", (stat) => {
  expect(parseStat(stat)).toBeUndefined();
});

test("the count of pids comes from the load and the kernel's totals", () => {
  const stat = "cpu  2255 34 2290 22625563\nctxt 1990473\nbtime 1062191376\nprocesses 52915\nprocs_running 1\n";
  expect(parsePidCount("0.20 0.18 0.12 1/480 11206\n", stat)).toEqual({ last: 11206, tasks: 480, forks: 52915 });
});

const THEN = { last: 11206, tasks: 480, forks: 52915 };

test.for([
  ["a few more were given out", { ...THEN, last: 11260, forks: 52969 }, false],
  ["the last is a lower one", { ...THEN, last: 400, forks: 53000 }, true],
  ["the last is higher, but after a whole round", { ...THEN, last: 11260, forks: 85000 }, true],
  ["the figures stand still, as in some containers", THEN, true],
  ["the figures can't be read", parsePidCount("", ""), true],
] as const)("whether low pids must be read when %s", ([, now, expected]) => {
  expect(mayHaveWrapped(THEN, now, 32768)).toBe(expected);
});
