import { once } from "node:events";
import { expect, onTestFinished, test, vi } from "vitest";
import { WebSocket } from "ws";
import { createBus } from "../../src/runtime/bus.ts";
import { answer, parseMessage } from "../../src/socket/answer.ts";
import { startRelay } from "../../src/socket/relay.ts";
import { TabSurface } from "../../src/socket/tab-surface.ts";
import { until } from "../desktop/support/session.ts";
import { form } from "../runtime/rig.ts";
import { MemorySurface } from "../support/memory-surface.ts";
import { holdWatchdogs, hurried } from "./hurry.ts";

/** A driver's bus, a relay, and a tab that answers as a page does. */
async function linked() {
  holdWatchdogs();
  const relay = await startRelay({ port: 0 });
  const screen = new MemorySurface(form());
  const theirs = createBus({ surface: screen });
  const tab = new WebSocket(relay.url, { origin: "http://localhost" });
  const heard = [];
  tab.on("message", async (data) => {
    const text = await answer(theirs, () => parseMessage(`${data}`), new AbortController().signal);
    tab.send(text, () => heard.push(`${data}`));
  });
  await once(tab, "open");
  const bus = createBus({ surface: await TabSurface.open(relay.url) });
  onTestFinished(() => Promise.all([bus.close(), theirs.close(), relay.close()]).then(() => {}));
  const begin = async (script) => {
    const ended = bus.run(`k d:shift; click save; ${script}; click save`).catch((error) => error.message);
    await until("the click", () => bus.history.length === 2);
    return { ended };
  };
  return { relay, tab, screen, heard, begin };
}

test.each(["w 600s", "wf never 0"])("a relay that ends in %s fails the run", async (statement) => {
  const { relay, begin, screen } = await linked();
  const { ended } = await begin(statement);
  await relay.close();
  expect(await ended).toBe("the connection to clx serve closed");
  expect(screen.inputs).toEqual(["down shift", "click save"]);
});

test("a tab that hangs fails the run, and lets go once it is back; one that only waits does not", async () => {
  const { tab, begin, screen, heard } = await linked();
  const { ended } = await begin("wf never 0");
  const signs = () => heard.filter((text) => text.includes("offer")).length;
  for (let count = signs() + 1; count < 5; count++) {
    await until("a sign of life", () => vi.advanceTimersByTime(250) && signs() >= count);
  }
  tab.pause();
  expect(await hurried(ended)).toBe("the tab or clx serve is not responding");
  tab.resume();
  await until("the release", () => !screen.down.size);
  expect(screen.inputs).toEqual(["down shift", "click save", "up shift"]);
});

test.each([
  [`{"dsl":"${"a".repeat(1e6)}"}`, "at most 1000000 characters"],
  [`{"id":${"[".repeat(1e5)}${"]".repeat(1e5)},"dsl":"k a"}`, '"id" is'],
  ['{"inspect":{"test":{}}}', "not a question"],
])("a message that is bad gets a reply that says why (%#)", async (text, message) => {
  const surface = new MemorySurface(form());
  const reply = await answer(createBus({ surface }), () => parseMessage(text), new AbortController().signal);
  expect(JSON.parse(reply)).toMatchObject({ ok: false, code: "malformed", error: expect.stringContaining(message) });
  expect(surface.inputs).toEqual([]);
});
