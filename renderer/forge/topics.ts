// An issue or a pull request as a task names it: by its number, or by its address.
import type { Topic } from "../../engine/contract/forge.ts";

const KIND_NAMES: Record<Topic["kind"], string> = { issue: "Issue", pull_request: "Pull request" };
const NUMBER = /^#?([1-9]\d{0,8})$/;
const ADDRESS = /^https?:\/\/\S+\/(issues|pulls?)\/(\d{1,9})(?:[#/?]\S*)?$/i;

export function topicName(kind: Topic["kind"], named: string): string {
  const number = NUMBER.exec(named)?.[1] ?? ADDRESS.exec(named)?.[2];
  return number ? `${KIND_NAMES[kind]} #${number}` : KIND_NAMES[kind];
}

/** What typed words could name. A number alone doesn't say which kind it is. */
export function kindsNamedBy(typed: string): Topic["kind"][] {
  if (NUMBER.test(typed)) return ["issue", "pull_request"];
  const path = ADDRESS.exec(typed)?.[1]?.toLowerCase();
  return path ? [path === "issues" ? "issue" : "pull_request"] : [];
}
