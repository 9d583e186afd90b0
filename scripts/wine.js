// Node 20 can't run TypeScript, so Vite loads it.
import { join } from "node:path";
import { runnerImport } from "vite";

await runnerImport(join(import.meta.dirname, "wine", "main.ts"));
