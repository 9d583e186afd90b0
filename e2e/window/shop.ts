import type { Step } from "../support/scripted-agent.ts";
import { createWorld, type World } from "../support/world.ts";

const LOGIN = `import { router } from "../app.js";
import { signIn } from "../accounts.js";

router.post("/login", async (request, response) => {
  const user = await signIn(request.body);
  response.json(user);
});
`;

const LIMITED_LOGIN = LOGIN.replace("\n\n", '\nimport { rateLimit } from "../rate-limit.js";\n\n').replace(
  '"/login",',
  '"/login", rateLimit(5),',
);

const LIMITER = `const WINDOW_MS = 60_000;

/** Allows each account this many attempts a minute. */
export function rateLimit(limit) {
  const attempts = new Map();

  return (request, response, next) => {
    const now = Date.now();
    const account = request.body.email.toLowerCase();
    const recent = (attempts.get(account) ?? [])
      .filter((at) => now - at < WINDOW_MS);

    if (recent.length >= limit) {
      response.set("Retry-After", "60");
      return response.sendStatus(429);
    }
    attempts.set(account, [...recent, now]);
    next();
  };
}
`;

const TEST = `import assert from "node:assert";
import test from "node:test";
import { rateLimit } from "../src/rate-limit.js";

test("refuses the sixth attempt", () => {
  const limit = rateLimit(5);
  const response = { set() {}, sendStatus: (status) => status };
  const attempt = () => limit({ body: { email: "a@example.com" } }, response, () => {});
  for (let count = 0; count < 5; count++) attempt();
  assert.equal(attempt(), 429);
});
`;

/**
 * A project with a run in every state, all by scripted agents: 1a merged, 2a failed, 3a working, 4a asking to run a
 * command, 5a a draft and 6a at the merge gate.
 */
export async function createShop(): Promise<World> {
  const world = createWorld();
  world.project.commit(
    { "package.json": { type: "module", scripts: { test: "node --test" } }, "src/routes/login.js": LOGIN },
    "Add the login route",
  );
  const host = await world.host();

  async function create(prompt: string, turns: Step[][], more = {}) {
    const agent = `agent-${(await host.call("list", {})).length + 1}`;
    world.addAgent(agent, { turns }, { name: "Scripted agent" });
    return world.log((await host.call("create", { prompt, agent, ...more })).id);
  }

  await (
    await create("Add a health endpoint", [[{ write: "src/health.js", text: "export const ok = true;\n" }]], {
      gates: [],
    })
  ).status("done");
  await (
    await create("Export orders as CSV", [
      [{ say: "I'll start with the orders table." }, { crash: 1, stderr: "Out of memory" }],
    ])
  ).status("failed");
  await create("Fix the flaky cart test", [
    [{ say: "The test depends on the order of two timers." }, { wait: "never" }],
  ]);
  await (
    await create("Upgrade the Postgres driver", [
      [{ say: "Version 9 drops the callback API, which nothing here uses." }, { run: "npm install pg@9", ask: true }],
    ])
  ).permission();
  await create("Document the webhook retries", [], { draft: true });
  const steps = ["Read the login route", "Add the limiter", "Test it"];
  const prompt =
    "Rate-limit the login route\n\nAllow five attempts a minute for each account. Answer `429` with a `Retry-After` header, and add a test.";
  const limiting = await create(
    prompt,
    [
      [
        { think: "Keying by address would lock out a whole office." },
        { tool: "Read src/routes/login.js", kind: "read", input: { path: "src/routes/login.js" }, output: LOGIN },
        { tool: "Search for middleware", kind: "search", input: { pattern: "router.use" }, output: "No matches" },
        {
          say: "The route has no middleware yet. I'll add a sliding-window limiter keyed by **account**, so that one office behind a shared address can't lock itself out.",
        },
        { write: "src/rate-limit.js", text: LIMITER },
        { write: "src/routes/login.js", text: LIMITED_LOGIN },
        { write: "test/rate-limit.test.js", text: TEST },
        { plan: steps.map((content) => ({ content, status: "completed" })) },
        {
          say: 'Done. The sixth attempt in a minute gets `429`. Any other route can use it too:\n\n```js\nrouter.post("/reset", rateLimit(3), resetPassword);\n```',
        },
      ],
    ],
    { checks: ["npm test"] },
  );
  await limiting.gate();
  return world;
}
