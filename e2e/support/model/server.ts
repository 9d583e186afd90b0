import { createServer, type IncomingMessage, type ServerResponse } from "node:http";
import type { Server } from "node:net";
import { json } from "node:stream/consumers";
import { anthropic } from "./anthropic.ts";
import { gemini } from "./gemini.ts";
import { openAiChat } from "./openai-chat.ts";
import { openAiResponses } from "./openai-responses.ts";
import type { ModelRequest, Provider, Reply } from "./provider.ts";

const PROVIDERS: Provider[] = [anthropic, gemini, openAiChat, openAiResponses];
const FEWEST_MAIN_TOOLS = 4;

/** A reply, or an HTTP error that answers this request and all that follow. */
export type Answer = Reply | { status: number; message?: string };

/** A function is called when its turn comes, and so can name what didn't exist before, such as the worktree. */
type Step = Answer | (() => Answer);

/** Stands in for a model. Each request of an agent's main loop takes the next answer of a script. */
export class ModelServer {
  /** The requests of the main loop. */
  readonly requests: (ModelRequest & { body: string })[] = [];
  /** The keys that requests came with. */
  readonly keys = new Set<string>();
  #answers: Step[] = [];
  readonly #http = createServer((request, response) => {
    this.#handle(request, response).catch((error) => sendJson(response, 400, { error: String(error) }));
  });

  /** @param socket Already listening, in whichever network the agent is. */
  constructor(socket: Server) {
    this.#http.listen(socket);
  }

  follow(answers: Step[]): void {
    this.#answers = [...answers];
  }

  close(): void {
    this.#http.closeAllConnections();
    this.#http.close();
  }

  async #handle(incoming: IncomingMessage, response: ServerResponse): Promise<void> {
    const [path = ""] = incoming.url!.split("?");
    const provider = PROVIDERS.find((candidate) => candidate.path.test(path));
    if (!provider) return sendJson(response, 404, { error: `The test model doesn't serve ${path}.` });

    const body = await json(incoming);
    const request = { ...provider.parse(body, path), body: JSON.stringify(body) };
    const { authorization, "x-api-key": key = incoming.headers["x-goog-api-key"] } = incoming.headers;
    this.keys.add(String(key ?? authorization?.replace(/^Bearer /, "")));
    const answer = this.#answerTo(request);
    if ("status" in answer)
      return sendJson(response, answer.status, provider.error(answer.status, answer.message ?? "Scripted error"));
    if (!request.stream) return sendJson(response, 200, provider.whole(answer, request));

    response.writeHead(200, { "content-type": "text/event-stream" });
    for (const { name, data } of provider.stream(answer, request)) {
      if (name) response.write(`event: ${name}\n`);
      response.write(`data: ${typeof data === "string" ? data : JSON.stringify(data)}\n\n`);
    }
    response.end();
  }

  #answerTo(request: ModelServer["requests"][number]): Answer {
    // Agents also ask for titles and summaries, at times that a script can't foresee. Those offer few tools or none.
    if (request.tools.length < FEWEST_MAIN_TOOLS) return { text: "A title", free: true };
    this.requests.push(request);
    const [step = { text: "The script has ended." }] = this.#answers;
    const answer = typeof step === "function" ? step() : step;
    if (!("status" in answer)) this.#answers.shift();
    return answer;
  }
}

function sendJson(response: ServerResponse, status: number, body: object): void {
  response.writeHead(status, { "content-type": "application/json" }).end(JSON.stringify(body));
}
