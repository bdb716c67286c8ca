import { once } from "node:events";
import { readFileSync } from "node:fs";
import { createServer, type IncomingMessage, type ServerResponse } from "node:http";
import type { AddressInfo } from "node:net";
import { type WebSocket, WebSocketServer } from "ws";

type Route = string | ((request: IncomingMessage, response: ServerResponse) => unknown);

/** Lets a test look into the page by a way that shares nothing with the product. */
const OBSERVER = `window.log = [];
{ const socket = new WebSocket("ws://" + location.host + location.pathname);
  socket.onmessage = async ({ data }) => {
    const { id, code } = JSON.parse(data);
    try { socket.send(JSON.stringify({ id, value: await (0, eval)(code) })); }
    catch (error) { socket.send(JSON.stringify({ id, error: String(error) })); }
  }; }`;

/** A site on loopback. It answers as 127.0.0.1 (`origin`) and as localhost (`other`), which is another site. */
export async function startSite() {
  const routes = new Map<string, Route>();
  const requests: string[] = [];
  const sockets = new Map<string, WebSocket>();
  const replies = new Map<number, (reply: { value?: unknown; error?: string }) => void>();
  let pages = 0;
  let calls = 0;
  const server = createServer((request, response) => {
    const path = new URL(request.url as string, "http://site").pathname;
    const route = routes.get(path);
    requests.push(`${request.method} ${request.url}`);
    response.setHeader("content-type", path.endsWith(".js") ? "text/javascript" : "text/html; charset=utf-8");
    if (path === "/clx.global.js") response.end(readFileSync(new URL("../../dist/clx.global.js", import.meta.url)));
    else if (typeof route === "function") route(request, response);
    else if (route === undefined) response.writeHead(404).end("Not found");
    else response.end(`<!doctype html><script>${OBSERVER}</script>${route}`);
  });
  const live = new WebSocketServer({ server }).on("connection", (socket, request) => {
    const path = request.url as string;
    sockets.set(path, socket);
    socket.on("error", () => {});
    socket.on("close", () => sockets.get(path) === socket && sockets.delete(path));
    socket.on("message", (data) => {
      const reply = JSON.parse(String(data));
      replies.get(reply.id)?.(reply);
    });
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  const { port } = server.address() as AddressInfo;
  return {
    origin: `http://127.0.0.1:${port}`,
    other: `http://localhost:${port}`,
    requests,
    /** Serves a page or a handler at a new path, and gives the path. */
    add(route: Route, path = `/p${++pages}`) {
      routes.set(path, route);
      return path;
    },
    /** Runs code in the page that is open at a path. */
    async evaluate(path: string, code: string): Promise<unknown> {
      while (!sockets.has(path)) await once(live, "connection");
      const id = ++calls;
      const replied = new Promise<{ value?: unknown; error?: string }>((resolve) => replies.set(id, resolve));
      sockets.get(path)?.send(JSON.stringify({ id, code }));
      const { value, error } = await replied;
      if (error) throw new Error(error);
      return value;
    },
    close() {
      for (const socket of live.clients) socket.terminate();
      server.closeAllConnections();
      server.close();
    },
  };
}

export type Site = Awaited<ReturnType<typeof startSite>>;
