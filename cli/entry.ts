import { startCodeCache } from "../engine/system/code-cache.ts";
import { commandIn } from "./command-name.ts";

startCodeCache(commandIn(process.argv.slice(2)) ?? "vibe");
void import("./main.ts");
