import type { z } from "zod";
import { describeWrongValue, plainAdvice } from "./plain-errors.ts";
import type { ErrorBody, ErrorCode, Remedy } from "./problems.ts";

export type { ErrorBody, ErrorCode };

const STORAGE_ADVICE: Record<string, string> = {
  EROFS: "Make the folder writable, then try again.",
  EACCES: "Check the folder's permissions, then try again.",
  EPERM: "Check the folder's permissions, then try again.",
};

/** A failure that a person can act on. The message says what happened and what to do next. */
export class VibeError extends Error {
  override readonly name = "VibeError";
  readonly code: ErrorCode;
  readonly remedy: Remedy | undefined;

  constructor(code: ErrorCode, message: string, options?: ErrorOptions & { remedy?: Remedy }) {
    super(message, options);
    this.code = code;
    this.remedy = options?.remedy;
  }

  static fromBody({ code, message, remedy }: ErrorBody): VibeError {
    return new VibeError(code, message, { remedy });
  }

  /** Gives anything thrown a code. */
  static from(cause: unknown): VibeError {
    if (cause instanceof VibeError) return cause;
    if (isDiskFull(cause)) {
      const message = `The disk is full (${messageOf(cause)}). Free some disk space, then try again.`;
      return new VibeError("storage", message, { cause });
    }
    const advice = STORAGE_ADVICE[systemCode(cause) ?? ""];
    if (advice) return new VibeError("storage", `${messageOf(cause)}. ${advice}`, { cause });
    return new VibeError("internal", messageOf(cause), { cause });
  }

  toJSON(): ErrorBody {
    return { code: this.code, message: this.message, ...(this.remedy && { remedy: this.remedy }) };
  }
}

export function messageOf(cause: unknown): string {
  return cause instanceof Error ? cause.message : String(cause);
}

/** The operating system's code for a failure, such as `ENOENT`. */
export function systemCode(cause: unknown): string | undefined {
  return cause instanceof Error && "code" in cause && typeof cause.code === "string" ? cause.code : undefined;
}

/** Whether the system refused a write for want of space, or of quota. */
export function isDiskFull(cause: unknown): boolean {
  const code = systemCode(cause instanceof VibeError ? cause.cause : cause);
  return code === "ENOSPC" || code === "EDQUOT";
}

/** For a schema that a process uses only a few times. zod would otherwise compile it first, which costs more than it saves. */
export const ONE_OFF = { jitless: true, error: plainAdvice };

/** Parses what a caller sent, or throws an error that names the first bad field. */
export function parseInput<Schema extends z.ZodType>(schema: Schema, input: unknown): z.output<Schema> {
  const result = schema.safeParse(input, ONE_OFF);
  if (result.success) return result.data;
  const [issue] = result.error.issues;
  const message = issue?.message ?? "Invalid input.";
  // A schema's own messages are whole sentences. Any other needs the field's name.
  const words = message.endsWith(".") ? message : describeWrongValue(issue?.path ?? [], message);
  throw new VibeError(issue?.code === "too_big" ? "too_large" : "invalid_input", words);
}
