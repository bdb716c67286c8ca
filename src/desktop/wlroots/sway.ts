import { createConnection, type Socket } from "node:net";
import type { Box, Point } from "../../elements/geometry.ts";
import { Watchdog } from "../../runtime/watchdog.ts";
import { fromOrigin } from "../screens.ts";
import { HUNG_MS, type SystemWindow } from "../window-system.ts";

const MAGIC = "i3-ipc";
const HEADER = MAGIC.length + 8;
const MESSAGE = { command: 0, subscribe: 2, tree: 4 };

interface Container {
  id: number;
  name: string | null;
  pid?: number;
  app_id?: string | null;
  window_properties?: { class?: string };
  focused: boolean;
  visible?: boolean;
  fullscreen_mode?: number;
  rect: Box;
  window_rect: Box;
  nodes: Container[];
  floating_nodes: Container[];
}

/** Sway's own socket, which tells what Wayland does not: which windows there are, and where. */
export class Sway {
  readonly #socket: Socket;
  readonly #waiting: { resolve(reply: unknown): void; reject(error: Error): void }[] = [];
  /** Answers come in order, so a question that is given up on keeps its place. */
  #overdue = 0;
  readonly #watchdog = new Watchdog({
    limitMs: HUNG_MS * 2,
    owes: (): boolean => this.#waiting.length > 0,
    giveUp: (): void => {
      this.#overdue += this.#waiting.length;
      this.#failAll("the compositor is not responding");
    },
  });
  #unread: Buffer = Buffer.alloc(0);

  private constructor(path: string, changed: () => void) {
    this.#socket = createConnection(path);
    this.#socket.on("error", () => {});
    this.#socket.on("close", () => this.#failAll("the connection to sway has closed"));
    this.#socket.on("data", (bytes: Buffer) => {
      this.#watchdog.heard();
      let rest = Buffer.concat([this.#unread, bytes]);
      while (rest.length >= HEADER && rest.length >= HEADER + rest.readUInt32LE(MAGIC.length)) {
        const end = HEADER + rest.readUInt32LE(MAGIC.length);
        if (rest.readInt32LE(MAGIC.length + 4) < 0) changed();
        else if (this.#overdue) this.#overdue--;
        else this.#waiting.shift()?.resolve(JSON.parse(rest.toString("utf8", HEADER, end)));
        rest = rest.subarray(end);
      }
      this.#unread = rest;
    });
  }

  /** Nothing if this is another compositor. */
  static open(path: string | undefined, changed: () => void): Promise<Sway | undefined> | undefined {
    if (!path) return undefined;
    const sway = new Sway(path, changed);
    return sway.#ask(MESSAGE.subscribe, '["window","workspace"]').then(
      () => sway,
      () => undefined,
    );
  }

  async windows(origin: Point): Promise<SystemWindow[]> {
    const layered: [layer: number, window: SystemWindow][] = [];
    const visit = (container: Container, layer: number): void => {
      const { id, name, pid, focused, visible, rect, window_rect: inner } = container;
      const box = fromOrigin({ ...inner, x: rect.x + inner.x, y: rect.y + inner.y }, origin);
      const app = container.app_id ?? container.window_properties?.class ?? "";
      const window = { id, title: name ?? "", app, pid, active: focused, box: visible ? box : undefined };
      if (pid) layered.unshift([container.fullscreen_mode ? 1 : layer, window]);
      for (const child of container.nodes) visit(child, layer);
      for (const child of container.floating_nodes) visit(child, 2);
    };
    visit(await this.#ask<Container>(MESSAGE.tree), 0);
    return layered.sort(([a], [b]) => b - a).map(([, window]) => window);
  }

  async activate(id: number): Promise<void> {
    await this.#ask(MESSAGE.command, `[con_id=${id}] focus`);
  }

  close(): void {
    this.#socket.destroy();
  }

  #failAll(why: string): void {
    this.#watchdog.stop();
    for (const { reject } of this.#waiting.splice(0)) reject(new Error(why));
  }

  #ask<T>(type: number, payload: string = ""): Promise<T> {
    return new Promise((resolve, reject) => {
      if (this.#socket.destroyed) return reject(new Error("the connection to sway has closed"));
      const message = Buffer.from(`${MAGIC}${"\0".repeat(8)}${payload}`);
      message.writeUInt32LE(message.length - HEADER, MAGIC.length);
      message.writeUInt32LE(type, MAGIC.length + 4);
      this.#waiting.push({ resolve, reject });
      this.#watchdog.asked();
      this.#socket.write(message);
    });
  }
}
