import { Readable } from "node:stream";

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
