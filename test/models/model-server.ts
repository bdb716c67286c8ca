import { once } from "node:events";
import { createServer } from "node:http";
import { text } from "node:stream/consumers";
import { setImmediate as nextTask } from "node:timers/promises";
import { LLMock } from "@copilotkit/aimock";
import { onTestFinished } from "vitest";

/** Each provider's base path, and the variable that holds its key. */
export const WIRES = {
  compatible: { path: "/v1", key: "OPENAI_COMPATIBLE_API_KEY" },
  openai: { path: "/v1", key: "OPENAI_API_KEY" },
  anthropic: { path: "/v1", key: "ANTHROPIC_API_KEY" },
  google: { path: "/v1beta", key: "GOOGLE_GENERATIVE_AI_API_KEY" },
};

/** In a reply's content, the place at which its `atMark` is called, before the event that holds the mark is sent. */
export const MARK = "§";

/** Serves on a free port until the test ends, and gives the origin. */
export async function serve(handler): Promise<string> {
  const server = createServer(handler);
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => void server.close().closeAllConnections());
  return `http://127.0.0.1:${server.address().port}`;
}

/**
 * Serves replies in any provider's wire format: aimock writes the bytes, and this decides when and how they go. A reply
 * is text, an aimock response with `atMark` or `byteByByte`, or a function from the last message to one of those.
 */
export async function modelServer(replies) {
  const mock = new LLMock({ port: 0, host: "127.0.0.1", chunkSize: 1, logLevel: "silent" });
  const requests = [];
  const told = [];
  let current = {};
  mock.on({ predicate: () => true }, ({ messages }) => {
    const { content } = messages.at(-1);
    const next = replies[told.push(typeof content === "string" ? content : JSON.stringify(content)) - 1];
    const reply = typeof next === "function" ? next(told.at(-1)) : next;
    current =
      typeof reply === "string"
        ? { content: reply }
        : (reply ?? { status: 400, error: { message: "No reply is left" } });
    const { atMark: _atMark, byteByByte: _byteByByte, ...response } = current;
    return response;
  });
  const upstream = await mock.start();
  onTestFinished(() => mock.stop());
  const origin = await serve(async (request, response) => {
    const body = await text(request);
    requests.push({ url: request.url, headers: request.headers, body: JSON.parse(body) });
    const answer = await fetch(upstream + request.url, {
      method: "POST",
      body,
      headers: { "content-type": "application/json" },
    });
    const passed = ["content-type", "retry-after"].flatMap((name) =>
      answer.headers.has(name) ? [name, answer.headers.get(name)] : [],
    );
    response.writeHead(answer.status, passed);
    let { atMark, byteByByte } = current;
    for (const event of (await answer.text()).split(/(?<=\n\n)/)) {
      if (atMark && event.includes(MARK)) {
        await new Promise((resolve) => response.write("", resolve));
        await atMark(response);
        atMark = undefined;
        if (response.writableEnded || response.destroyed) return;
      }
      const bytes = Buffer.from(event.replaceAll(MARK, ""));
      for (const piece of byteByByte ? [...bytes].map((byte) => Buffer.of(byte)) : [bytes]) {
        response.write(piece);
        if (byteByByte && piece[0] > 127) await nextTask();
      }
    }
    response.end();
  });
  return { origin, requests, told };
}
