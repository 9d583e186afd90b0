import { useQueries } from "@tanstack/react-query";
import { useMemo } from "react";
import type { Run } from "../../engine/contract/run.ts";
import { wholeTextQuery } from "../connection/attachments.ts";
import { useAgentNames } from "../connection/queries.ts";
import { useFeed } from "../state/runs.ts";
import { fold, search } from "../ui/search.ts";
import { wordsFor } from "./run-words.ts";

/** Folding every prompt at each key would be felt. */
const foldedPrompts = new WeakMap<Run, { prompt: string; folded: string }>();

/** The runs that a search finds, best first. Every run, for an empty one. */
export function useFoundRuns(query: string): Run[] {
  const known = useFeed(({ runs }) => runs);
  const nameOf = useAgentNames();
  // A run has only the start of a long prompt.
  const long = query ? [...known.values()].filter(({ prompt_file }) => prompt_file) : [];
  const wholes = useQueries({
    queries: long.map(({ id, prompt, prompt_file }) => wholeTextQuery(id, prompt, prompt_file)),
    combine: (results) => Object.fromEntries(results.map(({ data }, index) => [long[index]?.id, data])),
  }) as Record<string, string | undefined>;
  return useMemo(() => {
    const promptOf = (run: Run): string => {
      const prompt = wholes[run.id] ?? run.prompt;
      if (foldedPrompts.get(run)?.prompt !== prompt) foldedPrompts.set(run, { prompt, folded: fold(prompt) });
      return foldedPrompts.get(run)?.folded ?? "";
    };
    return search([...known.values()], query, (run) => `${fold(wordsFor(run, nameOf(run.agent)))} ${promptOf(run)}`);
  }, [known, query, nameOf, wholes]);
}
