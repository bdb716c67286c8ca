import { once } from "node:events";
import { onTestFinished } from "vitest";
import { WebSocketServer } from "ws";
import { until } from "../cli/clx.ts";

const PATH = /^\/+ws\/google\.ai\.generativelanguage\.v1beta\.GenerativeService\.BidiGenerateContent\?key=(.*)$/;

/** One connection, as the server sees it. A test plays the model. */
class Connection {
  readonly received = [];
  closed = false;
  #read = 0;

  constructor(
    readonly socket,
    readonly setup,
  ) {
    socket.on("message", (data) => this.received.push(JSON.parse(data)));
    socket.on("close", () => (this.closed = true));
  }

  /** As the service does, in binary frames. */
  send(message) {
    this.socket.send(Buffer.from(JSON.stringify(message)));
  }

  write(text) {
    this.send({ serverContent: { modelTurn: { parts: [{ text }] } } });
  }

  reply(text = "", more = {}) {
    if (text) this.write(text);
    this.send({ serverContent: { generationComplete: true } });
    this.send({ serverContent: { turnComplete: true }, ...more });
  }

  call(id, script) {
    this.send({ toolCall: { functionCalls: [{ id, name: "run", args: { script } }] } });
  }

  interrupt() {
    this.send({ serverContent: { interrupted: true } });
    this.send({ serverContent: { turnComplete: true } });
  }

  handle(newHandle) {
    this.send({ sessionResumptionUpdate: { newHandle, resumable: true } });
  }

  input(kind) {
    return this.received.flatMap(({ realtimeInput }) => realtimeInput?.[kind] ?? []);
  }

  /** Texts, and answers to calls as `id: text`, with the times taken out. */
  get texts() {
    return this.received
      .flatMap(
        ({ realtimeInput, toolResponse }) =>
          realtimeInput?.text ??
          toolResponse?.functionResponses.map(({ id, response }) => `${id}: ${response.output}`) ??
          [],
      )
      .map((text) => text.replace(/\[ *\d+ms\] >/g, ">"));
  }

  async told() {
    await until(() => this.texts.length > this.#read);
    return this.texts[this.#read++];
  }

  /** Resolves when the client has read all that was sent. */
  async flushed() {
    this.socket.ping();
    await once(this.socket, "pong");
  }
}

/** A server that speaks the Live protocol, and turns a set-up down with the service's own codes and words. */
export async function liveServer({ speaksOnly = false, handles = ["h1", "h2"] } = {}) {
  const server = new WebSocketServer({ host: "127.0.0.1", port: 0 });
  await once(server, "listening");
  const connections = [];
  const refused = [];
  server.on("connection", (socket, { url }) => {
    socket.once("message", (data) => {
      const { setup } = JSON.parse(data);
      const { handle } = setup.sessionResumption;
      const [code, reason] =
        PATH.exec(url)?.[1] !== "key-1"
          ? [1007, "API key not valid. Please pass a valid API key."]
          : setup.model !== "models/live-1"
            ? [1008, `${setup.model} is not found for API version v1beta, or is not supported for bidiGenerateContent`]
            : speaksOnly && setup.generationConfig.responseModalities[0] !== "AUDIO"
              ? [1007, "The requested combination of response modalities (TEXT) is not supported by the model"]
              : handle && !handles.includes(handle)
                ? [1008, "BidiGenerateContent session not found"]
                : [];
      if (code) refused.push(reason);
      if (code) return socket.close(code, reason);
      connections.push(new Connection(socket, setup));
      connections.at(-1).send({ setupComplete: {} });
    });
  });
  const close = () => {
    for (const client of server.clients) client.terminate();
    server.close();
  };
  onTestFinished(close);
  let taken = 0;
  const next = () => until(() => connections[taken]).finally(() => taken++);
  return { origin: `http://127.0.0.1:${server.address().port}`, next, refused, close };
}
