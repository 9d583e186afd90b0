import { expect, test } from "vitest";
import { Refusal } from "./refusal.ts";
import { findAgent } from "./registry.ts";

function refusal(message: string, data?: unknown, agent = "qwen", code = -32603): Refusal {
  return new Refusal(findAgent("no-data-folder", agent), { code, message, data });
}

test.for([
  "Cannot read /data/worktrees/1a-add-rate-limiting-0f3a/src/app.ts",
  "The branch of 1a-add-rate-limit is locked",
  "Cannot open '/home/me/rate limit/notes'",
  String.raw`Cannot open C:\work\429\usage-limit`,
  "Syntax error in rate-limit.ts",
  "Disk quota exceeded",
  "EDQUOT: quota exceeded, write",
  "Unexpected token at line 429",
  "Cannot read /work/2a-fix-authentication-error/a.ts",
  "Cannot read src/errors/401/unauthorized.html",
  "Cannot read /app/login/page.tsx",
  "Cannot find name 'authenticate'",
  "The prompt has 401 images",
])("%s is neither a rate limit nor a sign-in", (message) => {
  expect(refusal(message).kind).toBe("other");
  expect(refusal("Internal error", { details: message }).kind).toBe("other");
});

test.for([
  ["API Error: 429 slow down", "rate_limit"],
  ["exceeded retry limit, last status: 429", "rate_limit"],
  ["Rate limit reached in /work/1a-authentication", "rate_limit"],
  ['{"url":"https://api.example.com/v1","error":{"type":"rate_limit_error"}}', "rate_limit"],
  ["You exceeded your current quota", "rate_limit"],
  ["You've hit your limit · resets 9pm", "rate_limit"],
  ["401 No entry", "sign_in"],
  ["invalid x-api-key", "sign_in"],
  ["Please run /login.", "sign_in"],
  ["Authentication failed in /work/1a-add-rate-limiting", "sign_in"],
] as const)("%s is %s", ([message, kind]) => {
  expect(refusal(message).kind).toBe(kind);
  expect(refusal("Internal error", { details: message }).kind).toBe(kind);
});

test("what the agent states beats its words", () => {
  expect(refusal("Come back later", { errorKind: "rate_limit" }, "claude").kind).toBe("rate_limit");
  expect(refusal("No tool is named rate limit", { errorKind: "invalid_request" }, "claude").kind).toBe("other");
  expect(refusal("API Error: 429", { errorKind: "unknown" }, "claude").kind).toBe("rate_limit");
  expect(refusal("Come back later", undefined, "gemini", 429).kind).toBe("rate_limit");
  expect(refusal("Sign in to raise your usage limit", undefined, "gemini", -32000).kind).toBe("sign_in");
});

test("the message in an error's data is shown, and not its JSON", () => {
  const data = { message: "Try again at 9:09 PM.", codexErrorInfo: "usageLimitExceeded" };

  expect(refusal("Internal error", data, "codex")).toMatchObject({
    kind: "rate_limit",
    message: "Codex answered: Try again at 9:09 PM.",
  });
});

test.for([
  ["codex", "no rollout found for thread id 1", true],
  ["gemini", 'Invalid session identifier "1".', true],
  ["opencode", "OpenCode service failure", true],
  ["qwen", "Session not found: 1", true],
  ["qwen", "database is locked", false],
  ["qwen", "Session token expired", false],
] as const)("from %s, %s means that the conversation is gone: %s", ([agent, details, isGone]) => {
  expect(refusal("Internal error", { details }, agent).isConversationGone).toBe(isGone);
});
