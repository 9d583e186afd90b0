import type { Step } from "./scripted-agent.ts";

export interface Part {
  id: string;
  after?: string[];
  agent?: string;
}

/** A plan in which the prompt of each subtask is `[id]`. */
export function planOf(parts: Part[]): string {
  const subtasks = parts.map((part) => ({ title: `Part ${part.id}`, prompt: `[${part.id}]`, ...part }));
  return `One at a time.\n\n\`\`\`json\n${JSON.stringify({ subtasks }, null, 2)}\n\`\`\`\n`;
}

/** For `replies`: proposes the plan. */
export const proposes = (parts: Part[]) => ({ to: "split the task into subtasks", steps: [{ say: planOf(parts) }] });

/** For `replies`: a subtask's own turn. The plan that each is given holds every prompt, but only in quotes. */
export const builds = (id: string, steps: Step[] = [{ write: `${id}.txt`, text: `${id}\n` }]) => ({
  to: `[${id}]\n`,
  steps,
});

export const LIMIT: Step = { error: { code: 429, message: "Too many requests" } };

/** Twelve subtasks with a diamond, a conflict between two, a failing check, and a usage limit that `spare` gets past. */
export function overnight() {
  const parts: Part[] = [
    { id: "top" },
    { id: "left", after: ["top"] },
    { id: "right", after: ["top"] },
    { id: "bottom", after: ["left", "right"] },
    { id: "red" },
    { id: "limited", agent: "capped", after: ["top"] },
    ...["a", "b", "c"].map((id) => ({ id })),
    { id: "d", after: ["a", "b"] },
    { id: "e", after: ["red", "limited"] },
    { id: "last", after: ["bottom", "c", "d", "e"] },
  ];
  // Each of the two waits until the other has begun, so that neither starts from the other's work.
  const rival = (id: string, other: string) =>
    builds(id, [
      {
        shell: `touch "$HOME/${id}"; until [ -e "$HOME/${other}" ]; do sleep 0.05; done; grep -qs both shared.txt || echo ${id} > shared.txt; echo ${id} > ${id}.txt`,
      },
    ]);
  const own = {
    left: rival("left", "right"),
    right: rival("right", "left"),
    red: builds("red", [{ shell: "echo red > red.txt; touch broken" }]),
  };
  const replies = [
    proposes(parts),
    ...parts.map(({ id }) => own[id as keyof typeof own] ?? builds(id)),
    { to: "- shared.txt", steps: [{ write: "shared.txt", text: "both\n" }] },
    { to: "IS-BROKEN", steps: [{ shell: "rm -f broken" }] },
  ];
  return {
    parts,
    replies,
    check: "if [ -e broken ]; then echo IS-$(echo BROKEN); exit 1; fi; ! grep -qs '<<<<' shared.txt",
  };
}
