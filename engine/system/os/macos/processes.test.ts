import { expect, onTestFinished, test, vi } from "vitest";
import { parseHardwareId, parseTable, StartTimes } from "./processes.ts";

const TABLE = `    1     0     1 Ss   Mon Mar  2 08:01:07 2026     /sbin/launchd
  812   790   812 Ss   Thu Mar 12 14:30:59 2026     node /Users/zoë/agent.js
  813   812   812 S+   Thu Mar 12 14:31:00 2026     grep VIBE_PROCESS=run/1/x/1 notes.txt
  814   812   812 Z    Thu Mar 12 14:31:00 2026     <defunct>
99815     1   812 R    Thu Mar 12 14:31:02 2026     /bin/sh -c sleep 9
`;
const ENVIRONMENTS = `    1 /sbin/launchd
  812 node /Users/zoë/agent.js HOME=/Users/zoë/My Home VIBE_PROCESS=run/790/Thu-Mar-12-14:30:58-2026/1 TERM=xterm
  813 grep VIBE_PROCESS=run/1/x/1 notes.txt HOME=/Users/zoë
  814 <defunct>
99815 sleep 9 VIBE_PROCESS=run/790/Thu-Mar-12-14:30:58-2026/2
`;

test("a mark is taken from the environment and never from an argument, and a zombie is left out", () => {
  expect(parseTable(TABLE, ENVIRONMENTS, "VIBE_PROCESS").map(({ pid, value }) => [pid, value])).toEqual([
    [1, undefined],
    [812, "run/790/Thu-Mar-12-14:30:58-2026/1"],
    [813, undefined],
    [99815, "run/790/Thu-Mar-12-14:30:58-2026/2"],
  ]);
});

test("a row gives its start as the first release stored it, its words, and a value with spaces", () => {
  const [launchd, agent] = parseTable(TABLE, ENVIRONMENTS, "HOME");
  expect(launchd).toMatchObject({ started: "Mon-Mar-2-08:01:07-2026", startedAt: Date.UTC(2026, 2, 2, 8, 1, 7) });
  expect(agent).toMatchObject({ parent: 790, group: 812, value: "/Users/zoë/My Home" });
  expect(agent.words()).toEqual(["node", "/Users/zoë/agent.js"]);
});

test("ps is asked about a live owner only now and then, and at once about another start", () => {
  vi.useFakeTimers({ toFake: ["Date"] });
  onTestFinished(() => void vi.useRealTimers());
  const ps = vi.fn(() => "  790     1   790 S    Thu Mar 12 14:30:58 2026    \n");
  const starts = new StartTimes(ps);
  const ask = () => starts.isAlive(790, "Thu-Mar-12-14:30:58-2026");
  expect([ask(), ask(), ask(), ps.mock.calls.length]).toEqual([true, true, true, 1]);
  expect(starts.isAlive(790, "Mon-Mar-2-08:01:07-2026")).toBe(false);

  ps.mockReturnValue("  790     1   790 S    Thu Mar 12 16:00:00 2026    \n");
  vi.setSystemTime(Date.now() + 3000);
  expect(ask()).toBe(false);
});

test("where ps can't run, an owner is neither alive nor dead", () => {
  expect(new StartTimes(() => undefined).isAlive(790, "Thu-Mar-12-14:30:58-2026")).toBeUndefined();
});

test("a Mac is known by its hardware's id", () => {
  const ioreg = `+-o J314sAP  <class IOPlatformExpertDevice, id 0x100000219, registered, matched, active, busy 0 (1 ms), retain 37>
    {
      "IOPolledInterface" = "AppleARMWatchdogTimerHibernateHandler is not serializable"
      "IOPlatformUUID" = "0A1B2C3D-1111-5222-8333-ABCDEF012345"
      "model" = <"MacBookPro18,3">
    }
`;
  expect([parseHardwareId(ioreg), parseHardwareId("")]).toEqual(["0A1B2C3D-1111-5222-8333-ABCDEF012345", undefined]);
});
