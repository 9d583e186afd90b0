#!/usr/bin/env node
// The CLI is CommonJS, since Node 20 can keep compiled code only for that.
import { createRequire } from "node:module";

createRequire(import.meta.url)("./vibe.cjs");
