import type { fileOperations } from "../contract/file-operations.ts";
import { listFolder, readContent, readContentAt, searchFiles } from "../queries/browse/browse.ts";
import { matchFiles, readFile } from "../queries/files.ts";
import { toOwner, type Handlers } from "./caller.ts";

export const fileHandlers: Pick<Handlers, keyof typeof fileOperations> = {
  file: ({ runs }, input) => readFile(runs, input),
  files: ({ runs }, input) => matchFiles(runs, input),
  folder: ({ runs }, input) => listFolder(runs, input),
  content: ({ runs }, input) => readContent(runs, input),
  contentAt: ({ project }, input) => readContentAt(project.git, input),
  search: ({ runs }, input) => searchFiles(runs, input),
  takeBack: toOwner("takeBack"),
  putBack: toOwner("putBack"),
};
