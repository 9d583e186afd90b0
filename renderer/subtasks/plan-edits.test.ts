import { expect, test } from "vitest";
import { withSubtasks } from "../../engine/contract/split-plan.ts";
import { splitMarkdown } from "../timeline/split-markdown.ts";
import { planStartIn, problemOfEdit, typedSubtasks, withBlank, without } from "./plan-edits.ts";

const part = (id: string, ...after: string[]) => ({ id, title: id, prompt: id, after, agent: undefined });

test("an edit comes back as it was typed, whatever fences the plan and its prompts have", () => {
  const typed = [{ ...part("a"), title: "Half a ", prompt: '```json\n{ "subtasks": [] }\n```\n' }];
  const text = withSubtasks(withSubtasks('Words\n\n```json\n{ "port": 1 }\n```', [part("b")]), typed);
  expect([typedSubtasks(text), problemOfEdit(text)]).toEqual([typed, undefined]);
});

test("an added subtask has an id of its own, and must be filled in", () => {
  const added = withBlank([part("part-2")]);
  expect(added.map(({ id }) => id)).toEqual(["part-2", "part-3"]);
  expect(problemOfEdit(withSubtasks("", added))).toBe("Subtask 2 needs a title.");
  expect(problemOfEdit(withSubtasks("", []))).toBe("The plan has no subtasks.");
});

test("removing a subtask keeps the order of the rest, and leaves none waiting for itself", () => {
  const gone = part("b", "a", "c");
  expect(without([part("a"), gone, part("c", "a", "b")], gone)).toEqual([part("a"), part("c", "a")]);
});

test("a long plan stays in one piece of the timeline, from its first words on", () => {
  const subtasks = Array.from({ length: 50 }, (_, id) => ({ ...part(String(id)), prompt: "word ".repeat(100) }));
  const reply = withSubtasks("Words", subtasks);
  expect(splitMarkdown(reply)).toEqual([reply]);
  expect([planStartIn(reply.slice(0, 40)), planStartIn('```json\n{ "port": 1 }')]).toEqual([7, -1]);
});
