import { Readable } from "node:stream";
import { modelServer, serve } from "../models/model-server.ts";

/** An OpenAI-compatible server that has one model, `tiny`, and accepts any page. */
export async function localModel(replies) {
  const model = await modelServer(replies);
  const origin = await serve(async (request, response) => {
    response.setHeader("access-control-allow-origin", "*").setHeader("access-control-allow-headers", "*");
    if (request.method === "OPTIONS") return response.end();
    if (request.url === "/v1/models") return response.end('{"data":[{"id":"tiny"}]}');
    const answer = await fetch(model.origin + request.url, { method: "POST", body: request, duplex: "half" });
    response.setHeader("content-type", "text/event-stream").end(await answer.text());
  });
  return { ...model, origin };
}

/** A `Request → Response` handler as one of Node's. */
export const toNode = (handler) => async (request, response) => {
  const { method, headers, url } = request;
  const answer = await handler(new Request(`http://site${url}`, { method, headers, body: request, duplex: "half" }));
  const body = Readable.fromWeb(answer.body);
  response.writeHead(answer.status, [...answer.headers].flat()).on("close", () => body.destroy());
  body.pipe(response);
};

export function gate() {
  let open: () => void;
  const opened = new Promise<void>((resolve) => {
    open = resolve;
  });
  return Object.assign(opened, { open: () => open() });
}
