import { expect, test } from "vitest";
import { argumentsFor } from "./editor-arguments.ts";

test.each([
  ["/usr/bin/code", "/w --goto /w/a.ts:7"],
  ["C:\\Programs\\Cursor.cmd", "/w --goto /w/a.ts:7"],
  ["/usr/bin/codium", "/w --goto /w/a.ts:7"],
  ["/usr/bin/zed", "/w /w/a.ts:7"],
  ["/usr/bin/subl", "/w /w/a.ts:7"],
  ["/opt/bin/webstorm.sh", "/w --line 7 /w/a.ts"],
  ["/usr/bin/emacsclient", "+7 /w/a.ts"],
  ["/code/bin/my-editor", "/w/a.ts"],
])("%s opens a line with %s", (program, words) => {
  expect(argumentsFor(program, { folder: "/w", file: "/w/a.ts", line: 7 })).toEqual(words.split(" "));
  expect(argumentsFor(program, { folder: "/w" })).toEqual(["/w"]);
});
