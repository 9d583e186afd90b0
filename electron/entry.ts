// Turns on V8's cache of compiled code, which must happen before the app's modules are loaded.
import nodeModule from "node:module";
import { join } from "node:path";
import { dataDirOf, userEnvironment } from "../engine/system/environment.ts";

// Electron's Node has this function, though the Node whose types the CLI is held to does not.
const { enableCompileCache } = nodeModule as unknown as { enableCompileCache: (folder: string) => void };
enableCompileCache(join(dataDirOf(userEnvironment(process.env)), "compiled"));

await import("./main.ts");
