import { expect, test } from "vitest";
import { clashesIn, editOf, remainderOf, upgradeSaved, withEdits } from "./edits.ts";

test("an edit clashes only with a newer, different value of its own field", () => {
  const edits = {
    checks: editOf(["a"], editOf(["a"], undefined, ["b"]), ["c"]),
    shell: editOf(undefined, undefined, "zsh"),
  };
  expect(clashesIn({ checks: ["a"], agent: "newer" }, edits)).toEqual([]);
  expect(clashesIn({ checks: ["c"], shell: "zsh" }, edits)).toEqual([]);
  expect(clashesIn({ checks: ["theirs"], shell: "fish" }, edits)).toEqual(["checks", "shell"]);
  expect(withEdits({ checks: ["a"], agent: "newer" }, edits)).toEqual({ checks: ["c"], shell: "zsh", agent: "newer" });
});

test("typing on doesn't make an old edit new, and typing the stored value ends it", () => {
  const edit = editOf("newer", editOf("old", undefined, "mine"), "mine too");
  expect(clashesIn({ prompt: "newer" }, { prompt: edit })).toEqual(["prompt"]);
  expect(editOf("newer", edit, "newer")).toBeUndefined();
});

test("what was added during a send is left, and so is a text that was changed within", () => {
  expect([remainderOf("one two", "one"), remainderOf("uno two", "one"), remainderOf("one", "one")]).toEqual([
    " two",
    "uno two",
    "",
  ]);
  expect(remainderOf([{ id: 1 }, { id: 2 }], [{ id: 1 }])).toEqual([{ id: 2 }]);
});

test("what the first release kept is all still there", () => {
  const { values, added, removed } = upgradeSaved([
    ["new/task/prompt", "Half"],
    ["new/task/overrides", { base: "release" }],
    ["uuid/task/images", [{ mime: "image/png" }]],
    ["settings/user", { editor: "vi", shell: undefined }],
    ["uuid/follow-up", "And"],
  ]);
  expect(values).toEqual({
    "new/0/prompt": { mine: "Half" },
    "new/0/base": { mine: "release" },
    "uuid/edit/images": { mine: [{ mime: "image/png" }] },
    "settings/user/editor": { mine: "vi" },
    "settings/user/shell": { mine: undefined },
    "uuid/follow-up": "And",
  });
  expect([added.length, removed.length]).toEqual([5, 4]);
  expect(upgradeSaved(Object.entries(values))).toEqual({ values, added: [], removed: [] });
});
