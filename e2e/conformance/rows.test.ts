import { basename } from "node:path";
import { stripVTControlCharacters } from "node:util";
import { createElement } from "react";
import { describe, expect, test, vi } from "vitest";
import { htmlOf, textOf } from "./window.ts";
import { isFollowed } from "../../cli/follow/run-view.ts";
import { Activity } from "../../cli/tui/activity.ts";
import { Transcript } from "../../cli/views/transcript.ts";
import { RowWriter } from "../../editors/vscode/src/row-writer.ts";
import { Transcript as AcpTranscript } from "../../engine/acp/transcript.ts";
import { RunEvent, type Envelope } from "../../engine/contract/events.ts";
import { isSettled, wordsOf, type Row } from "../../engine/contract/timeline/rows.ts";
import { Timeline } from "../../engine/contract/timeline/timeline.ts";
import { applyEvent, fold } from "../../engine/contract/fold.ts";
import { RowList } from "../../renderer/timeline/row-list.ts";
import { RowView } from "../../renderer/timeline/row-view.tsx";
import { EVERY_EVENT, RUNS } from "./logs.ts";

vi.mock("../../renderer/connection/bridge.ts", () => import("./no-bridge.ts"));

interface Drawing {
  viewer: string;
  draw: (log: Envelope[]) => string | Promise<string>;
  /** Of the rows as they are given, those that the drawing must have, in its order. */
  shown: (rows: Row[]) => Row[];
}

const settled = (rows: Row[]) => rows.filter(isSettled);

/** The last state of each row, in its first place. Pieces of text all stay. */
const final = (rows: Row[]) =>
  rows
    .filter((row) => row.type === "text" || row === rows.findLast(({ key }) => key === row.key))
    .toSorted((first, second) => first.key - second.key);

const INTERFACES: Record<string, Drawing> = {
  "the window": {
    viewer: "window",
    shown: final,
    draw(log) {
      const list = new RowList();
      for (const envelope of log) list.add(envelope);
      const props = { run: RUNS.running, open: false, onToggle() {} };
      return textOf(htmlOf(...list.snapshot().map((row) => createElement(RowView, { ...props, row }))));
    },
  },
  "the CLI": {
    viewer: "cli",
    shown: (rows) => settled(rows).filter(isFollowed),
    draw(log) {
      let output = "";
      const page = { lines: (lines) => (output += `${lines.join("\n")}\n`), stream: (text) => (output += text) };
      const transcript = new Transcript("cli", page, isFollowed);
      for (const envelope of log) transcript.add(envelope);
      return output;
    },
  },
  "the terminal UI": {
    viewer: "terminal",
    shown: settled,
    draw(log) {
      const activity = new Activity(0);
      activity.add(log, fold(log));
      return activity.lines.join("\n");
    },
  },
  "VS Code": {
    viewer: "editor",
    shown: settled,
    draw(log) {
      const writer = new RowWriter();
      return log.map((envelope) => writer.textOf(envelope)).join("");
    },
  },
  "an ACP client": {
    viewer: "editor",
    shown: settled,
    async draw(log) {
      const transcript = new AcpTranscript({ call: () => Promise.reject(new Error("No files")) }, "/shop");
      let [output, thought, run] = ["", "", undefined];
      for (const envelope of log) {
        run = applyEvent(run, envelope);
        for (const { sessionUpdate, messageId, title, content } of await transcript.add(envelope, run)) {
          // A client folds thoughts under a heading of its own.
          if (sessionUpdate !== "agent_thought_chunk") output += title ? `\n${title}\n` : (content?.text ?? "");
          else if (thought !== messageId) output += "Thinking The subagent's words The reviewer's reply";
          thought = messageId;
        }
      }
      return output;
    },
  },
};

const recorded = import.meta.glob<string>("../../engine/contract/recorded/*.jsonl", {
  query: "?raw",
  import: "default",
  eager: true,
});

const LOGS: [string, Envelope[]][] = [
  ["every event", EVERY_EVENT],
  ...Object.entries(recorded).map(([file, text]): [string, Envelope[]] => [
    basename(file, ".jsonl"),
    text
      .trim()
      .split("\n")
      .map((line) => JSON.parse(line)),
  ]),
];

function rowsOf(log: Envelope[], viewer: string): Row[] {
  const timeline = new Timeline(viewer);
  return log.flatMap((envelope) => timeline.add(envelope));
}

/** Line breaks, marks, Markdown and the way to spell out a hidden character are each interface's own. */
const letters = (text: string) =>
  stripVTControlCharacters(text).replace(/^\d+\. |```.*|\\u\w{4}|‹U\+\w+›|[^\p{L}\p{N}]/gmu, "");

test("the log has every type of event, and makes every type of row", () => {
  const types = RunEvent.options.map(({ shape }) => shape.type.value);
  expect(new Set(EVERY_EVENT.map(({ event }) => event.type))).toEqual(new Set(types));
  expect(new Set(rowsOf(EVERY_EVENT, "cli").map(({ type }) => type))).toEqual(
    new Set(["text", "image", "thought", "reply", "message", "handover", "call", "review", "note"]),
  );
});

describe.each(Object.entries(INTERFACES))("%s", (_name, { viewer, draw, shown }) => {
  test.each(LOGS)("shows the words of every row, in order: %s", async (_scenario, log) => {
    let rest = letters(await draw(log));
    for (const words of shown(rowsOf(log, viewer)).map((row) => letters(wordsOf(row)))) {
      expect(rest).toContain(words);
      rest = rest.slice(rest.indexOf(words) + words.length);
    }
  });

  test("folds what the agent thought, and what the reviewer wrote", async () => {
    expect(await draw(EVERY_EVENT)).not.toMatch(/Privately|request_changes|undefined/);
  });
});
