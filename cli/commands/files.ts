import type { Command } from "commander";
import type { Context } from "../context.ts";

export function addFiles(_program: Command, _context: Context): void {}

export function addTakeBack(_program: Command, _context: Context): void {}
