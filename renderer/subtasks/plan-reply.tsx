import { ListTree } from "lucide-react";
import type { ReactNode } from "react";
import { readPlan, wordsOfPlan } from "../../engine/contract/split-plan.ts";
import { count, revealHidden } from "../../engine/contract/wording.ts";
import { CodeBox } from "../code/code.tsx";
import { Markdown } from "../code/markdown.tsx";
import { Disclosure } from "../ui/disclosure.tsx";
import { planStartIn } from "./plan-edits.ts";

/** A reply that has a plan in it, with the list folded to one line. One that can't be read opens as it was written. */
export function PlanReply({ text, ...toggle }: { text: string; open: boolean; onToggle: () => void }): ReactNode {
  const plan = readPlan(text);
  const subtasks = "subtasks" in plan ? plan.subtasks : undefined;
  const start = planStartIn(text);
  const summary = subtasks ? `Proposed ${count(subtasks.length, "subtask")}` : "The list of subtasks";
  return (
    <>
      <Markdown text={subtasks ? wordsOfPlan(text) : text.slice(0, start)} />
      <Disclosure icon={<ListTree />} summary={summary} {...toggle}>
        {subtasks ? (
          <ol>
            {subtasks.map(({ id, title }, index) => (
              <li key={id} className="verbatim">
                <span className="dim">{index + 1}.</span> {revealHidden(title)}
              </li>
            ))}
          </ol>
        ) : (
          <CodeBox label="Plan" text={text.slice(start)} />
        )}
      </Disclosure>
    </>
  );
}
