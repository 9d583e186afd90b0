import type { fileOperations } from "../contract/file-operations.ts";
import { matchFiles, readFile } from "../queries/files.ts";
import type { Handlers } from "./caller.ts";

export const fileHandlers: Pick<Handlers, keyof typeof fileOperations> = {
  file: ({ runs }, input) => readFile(runs, input),
  files: ({ runs }, input) => matchFiles(runs, input),
};
