// A program that joins its own terminal to one in a sandbox, as `ssh -t` does. Its arguments are the door and a script there.
import { connect } from "node:net";
import { createInterface } from "node:readline";
import { parseJson } from "../../../system/files.ts";
import { sendLine } from "./messages.ts";

const [door = "", terminal = ""] = process.argv.slice(2);
const { stdin, stdout } = process;
const size = (): { columns: number; rows: number } => ({ columns: stdout.columns || 80, rows: stdout.rows || 24 });
const socket = connect(door);

process.exitCode = 255;
if (stdin.isTTY) stdin.setRawMode(true);
sendLine(socket, { terminal, ...size() });
stdin.on("data", (keys: Buffer) => sendLine(socket, { keys: keys.toString("base64") }));
stdin.on("end", () => sendLine(socket, { keys: btoa("\u0004") }));
stdout.on("resize", () => sendLine(socket, size()));
socket.on("close", () => stdin.destroy());

const lines = createInterface({ input: socket }).on("error", () => {});
lines.on("line", (line) => {
  const { text, code } = Object(parseJson(line)) as Record<string, unknown>;
  if (typeof text === "string") stdout.write(text);
  if (Number.isInteger(code)) process.exitCode = code as number;
});
