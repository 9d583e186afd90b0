import { expect, test } from "vitest";
import { marksOf, versionOf } from "./file-marks.ts";

test.for([
  ["modified", "100644", "100755", ["Now executable"]],
  ["modified", "100755", "100644", ["No longer executable"]],
  ["modified", "100755", "100755", []],
  ["modified", "100644", "120000", ["Now a symbolic link"]],
  ["modified", "120000", "120000", ["Symbolic link"]],
  ["added", "000000", "120000", ["New", "Symbolic link"]],
  ["added", "000000", "100755", ["New", "Executable"]],
  ["deleted", "160000", "000000", ["Deleted", "Submodule"]],
])("a file that is %s from %s to %s is marked %j", ([status, old_mode, mode, marks]) => {
  expect(marksOf({ status, old_mode, mode })).toEqual(marks);
});

test("a file that was viewed is new again when only its mode changes", () => {
  const file = { status: "modified", blob: "b", old_mode: "100644", mode: "100644" };
  expect(versionOf({ ...file, mode: "100755" })).not.toBe(versionOf(file));
});
