import { printableLines } from "../../terminal/printable.ts";
import { bold, cyan, dim, yellow } from "../../terminal/style.ts";

const KEY_COLUMNS = 12;

const KEYS = {
  Steer: {
    n: "New task",
    a: "Approve: allow a request, accept a plan, or merge",
    A: "Always allow this exact command in this project",
    r: "Reject, with a reason for the agent",
    f: "Send the agent a follow-up",
    s: "Start a draft, or resume a stopped run",
    c: "Cancel the run, and keep its work",
    x: "Discard the run",
  },
  Look: {
    "↑ ↓  k j": "Choose a run. Inside one, scroll",
    "enter  esc": "Go into the run, and back to the list",
    w: "Go to the next run that needs you",
    "tab  d": "Show the next tab, or the diff",
    "space  b": "Scroll a page down or up",
    "g  G": "Go to the start or the end",
    "q  ctrl-c": "Quit",
  },
};

/** @param problems What is wrong with the project or its runs. */
export function helpLines(problems: string[]): string[] {
  const sections = Object.entries(KEYS).flatMap(([heading, keys]) => [
    "",
    bold(heading),
    ...Object.entries(keys).map(([key, does]) => `  ${cyan(key.padEnd(KEY_COLUMNS))}${does}`),
  ]);
  return [...problemLines(problems), ...sections].slice(1);
}

export function welcomeLines(problems: string[]): string[] {
  return [
    bold("No runs yet."),
    "",
    `Press ${cyan("n")} to give an agent a task.`,
    dim("It works in its own git worktree, so your checkout stays as it is until the change is merged."),
    ...problemLines(problems),
  ];
}

function problemLines(problems: string[]): string[] {
  return problems.flatMap((problem) => ["", ...printableLines(problem).map(yellow)]);
}
