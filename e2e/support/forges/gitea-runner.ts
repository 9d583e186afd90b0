import { vi } from "vitest";
import type { GiteaServer } from "./gitea-server.ts";

/** Speaks the protocol of a runner of Gitea Actions, for jobs that run on `test`. It runs nothing. */
export class GiteaRunner {
  readonly #server: GiteaServer;
  #identity: Record<string, string> = {};

  private constructor(server: GiteaServer) {
    this.#server = server;
  }

  static async register(server: GiteaServer, repository: string): Promise<GiteaRunner> {
    const { token } = await server.api("root", "POST", `/repos/${repository}/actions/runners/registration-token`);
    const made = new GiteaRunner(server);
    const { runner } = await made.#call("Register", { name: "test", token, labels: ["test"] });
    made.#identity = { "x-runner-uuid": runner.uuid, "x-runner-token": runner.token };
    return made;
  }

  async failNextJob(linesOf: (job: string) => string[]): Promise<void> {
    const fetchTask = async () => (await this.#call("FetchTask", {})).task;
    const { id, context } = await vi.waitUntil(fetchTask, { timeout: 60_000, interval: 100 });
    const time = new Date().toISOString();
    const rows = linesOf(context.job).map((content) => ({ time, content }));
    await this.#call("UpdateLog", { taskId: id, index: 0, rows, noMore: true });
    await this.#call("UpdateTask", { state: { id, result: "RESULT_FAILURE", stoppedAt: time } });
  }

  async #call(method: string, body: object) {
    const response = await fetch(`${this.#server.direct}/api/actions/runner.v1.RunnerService/${method}`, {
      method: "POST",
      headers: { "content-type": "application/json", ...this.#identity },
      body: JSON.stringify(body),
    });
    const text = await response.text();
    if (!response.ok) throw new Error(`Gitea answered ${method} with ${response.status}: ${text}`);
    return JSON.parse(text);
  }
}
