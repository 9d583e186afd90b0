import { printableLines } from "../../terminal/printable.ts";
import { bold, cyan, dim, yellow } from "../../terminal/style.ts";

const KEY_COLUMNS = 12;

export const KEYS = {
  Answer: {
    a: "Allow a request, answer a question, approve, merge or push",
    r: "Deny or request changes, with a reason for the agent",
    "A  P": "Always allow this command, or all that begin like it",
    e: "Edit a spec or a plan and approve it, or edit a draft",
    "p  M": "Open a pull request, or merge despite a failing check",
    "T  E": "Run the checks again, or change them or the setup",
  },
  "Pull request": {
    "M  H": "Have the forge merge it, or merge here and open none",
    "U  W": "Ask the forge now; follow it, or stop following",
  },
  Steer: {
    "n  N": "New task, question or race; or carry a run on",
    s: "Start a draft, or resume a stopped run",
    "f  F": "Send a follow-up for the next turn, or now",
    "m  B": "Change the model, effort and permissions, or the budget",
    "t  i": "Open the agent in a terminal, or sign in to it",
    "S  c": "Stop the turn, or cancel the run. Its work is kept",
  },
  "Go back": {
    R: "Rewind the files to an earlier turn",
    "x  X": "Discard the run, or the rivals of a race's winner",
    u: "Undo a merge, or bring back a discarded run",
  },
  Look: {
    "↑ ↓  k j": "Choose a run. Inside one, scroll",
    "enter  esc": "Go into the run, and back to the list",
    w: "Go to the next run that needs you",
    v: "Compare the runs of a race, then go to the next rival",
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
