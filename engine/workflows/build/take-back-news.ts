import putBack from "../../../resources/prompts/put-back.md?raw";
import takenBack from "../../../resources/prompts/taken-back.md?raw";
import { describeTaken } from "../../contract/file-wording.ts";
import type { Run } from "../../contract/run.ts";
import { takeBack, type TakeBack } from "../../contract/stages/take-back.ts";
import { shortCommit } from "../../contract/wording.ts";
import { fill } from "../../session/template.ts";

/** What the agent has still to hear of a person's take-backs. Empty if there is nothing. */
export function takeBackNews(run: Run): string {
  const news = takeBack.stateOf(run).made.filter(({ is_news }) => is_news);
  const taken = news.filter(({ is_undone }) => !is_undone).map((each) => `${describeTaken(each)} (${diffOf(each)})`);
  const restored = news.filter(({ is_undone }) => is_undone).map(describeTaken);
  return [listIn(putBack, restored), listIn(takenBack, taken)].filter(Boolean).join("\n\n");
}

function diffOf({ before, after }: TakeBack): string {
  return `git diff ${shortCommit(before)} ${shortCommit(after)}`;
}

function listIn(template: string, items: string[]): string {
  return items.length > 0 ? fill(template, { list: items.map((item) => `- ${item}`).join("\n") }) : "";
}
