import { expect, test } from "vitest";
import { loadedWith } from "../../e2e/support/imports.ts";

const COMMAND = ["cli/entry.ts", "cli/main.ts"];
const READING = [...COMMAND, "cli/commands/list.ts", "cli/views/run-table.ts", "engine/host/host.ts"];
const RUNNING = [
  ...READING,
  "cli/commands/run.ts",
  "cli/follow/follow.ts",
  "engine/host/handlers.ts",
  "engine/runs/claiming.ts",
  "engine/runs/run-owner.ts",
  ...["setup", "build", "checks", "gate", "merge"].map((stage) => `engine/workflows/${stage}/index.ts`),
];

/** What a run that uses none of these features must not pay for. */
const FEATURES = [
  /^engine\/(acp|mcp|queries)\//,
  /^engine\/forges\/(github|gitea)\//,
  /^engine\/host\/(schedules\/|init\/|watching\/watcher|\w+-handlers)/,
  /^engine\/runs\/services\/(shells|dev)/,
  /^engine\/workflows\/(?!all|work|common|setup|build|checks|gate|merge)/,
  /^engine\/workspace\/(scratch|runners\/(?!places)|services\/(?!marks|stop))/,
  /^(@agentclientprotocol|@kubernetes|@anthropic-ai|@modelcontextprotocol|@xterm)\/|^(croner|cronstrue|chrono-node|uqr)$/,
];

test.for([
  ["a list with no runs", [...COMMAND, "cli/commands/list.ts"], [/^zod$/, /^engine\/(runs|host\/host)/]],
  ["reading runs", READING, [...FEATURES, /^engine\/(session\/|runs\/(driver|run-owner|recovery))/]],
  ["a plain run", RUNNING, [...FEATURES, /^engine\/server\//]],
  ["the app's start", ["electron/main.ts"], [...FEATURES, /^engine\/session\//]],
  [
    "the window's first screen",
    ["renderer/main.tsx"],
    [
      /^renderer\/(files|history|inbox|preview|settings|shells|subtasks|timeline)\/.*\.tsx/,
      /^(@xterm|lowlight|react-markdown|uqr)/,
    ],
  ],
] as const)("%s loads nothing that it doesn't use", ([, start, unwanted]) => {
  const loaded = [...loadedWith(...start)];
  expect(loaded.length).toBeGreaterThan(20);
  const extra = loaded.filter(([name]) => unwanted.some((pattern) => pattern.test(name)));
  expect(extra.map(([name, importer]) => `${name}, by ${importer}`)).toEqual([]);
});
