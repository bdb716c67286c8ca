import { describe, expect, it, onTestFinished } from "vitest";
import { createLiveModel, runLive } from "../../src/entries/live.ts";
import { createBus } from "../../src/runtime/bus.ts";
import { systemClock } from "../../src/runtime/clock.ts";
import { createSenses } from "../../src/senses/senses.ts";
import { until } from "../cli/clx.ts";
import { form } from "../runtime/rig.ts";
import { FakeClock } from "../support/fake-clock.ts";
import { MemorySurface } from "../support/memory-surface.ts";
import { liveServer } from "./live-server.ts";

/** A session over a real socket. Its own time passes only when a test says so. `gate` is a statement that waits. */
async function live({ server: settings = {}, bus: busOptions = {}, ...options } = {}) {
  const server = await liveServer(settings);
  const surface = new MemorySurface(form(), systemClock);
  const watches = {};
  const source = (name) => ({ start: (_settings, watch) => void Object.assign(watches, { [name]: watch }) });
  const senses = createSenses({ screen: source("screen"), voice: source("voice"), midi: source("midi") });
  const bus = createBus({ surface, senses, ...busOptions });
  onTestFinished(() => bus.close());
  const gates = [];
  bus.register("gate", (_command, { signal }) => {
    return new Promise((resolve, reject) => {
      gates.push({ open: resolve, fail: () => reject(new Error("it jammed")) });
      signal.addEventListener("abort", () => reject(signal.reason));
    });
  });
  const clock = new FakeClock();
  const events = [];
  const model = await createLiveModel("google:live-1", { baseURL: server.origin, apiKey: "key-1" });
  const result = runLive({ bus, model, clock, task: "Save Ada", onEvent: (event) => events.push(event), ...options });
  result.catch(() => {});
  const peer = await server.next();
  const first = await peer.told();
  const typed = () => surface.log.flatMap(({ input }) => (input.kind === "text" ? [input.text] : [])).join("");
  /** Lets time pass until the work is done. */
  const passing = async (work) => {
    let settled = false;
    const settle = () => (settled = true);
    work.then(settle, settle);
    await until(async () => settled || void (await clock.advance(250)));
    return work;
  };
  const gate = () => until(() => gates.shift());
  return { server, peer, first, result, bus, surface, clock, events, watches, typed, passing, gate };
}

const picture = (data) => ({
  mediaType: "image/jpeg",
  data,
  width: 8,
  height: 8,
  region: { x: 0, y: 0, width: 8, height: 8 },
});

describe("a model that writes", () => {
  it("has each statement run as it arrives, and is sent echoes, results and changes", async () => {
    const { peer, first, result, typed } = await live();
    expect(peer.setup).toMatchObject({
      generationConfig: { responseModalities: ["TEXT"] },
      contextWindowCompression: { slidingWindow: {} },
    });
    expect(first).toMatch(/^Save Ada\nScreen:\n.*name field "Name"/s);
    peer.send({ serverContent: { modelTurn: { parts: [{ text: 'k "thought"\n', thought: true }] } } });
    peer.write('k "a"\nfill name A');
    await until(() => typed() === "a");
    peer.reply("da\nread total", { usageMetadata: { promptTokenCount: 900, responseTokenCount: 12 } });
    expect(await peer.told()).toBe(
      '> k "a"\n> fill name Ada\n> read total\nread total → "42"\nAll ran.\n[AX CHANGED]\n~ name field "Name" ="Ada" focused',
    );
    peer.reply('done "Saved"');
    const { usage, ...rest } = await result;
    expect(rest).toMatchObject({ status: "done", answer: "Saved" });
    expect(usage.inputTokens).toBeGreaterThan(1800);
    await until(() => peer.closed);
  });

  it("hears of progress while its statements run, and may write more behind them", async () => {
    const { peer, result, typed, passing, gate } = await live();
    peer.reply('gate\nk "a"');
    const { open } = await gate();
    expect(await passing(peer.told())).toBe("> gate\nYour statements are still running. New ones will follow them.");
    peer.reply('k "b"\ndone');
    await peer.flushed();
    expect(typed()).toBe("");
    open();
    expect([(await result).status, typed()]).toEqual(["done", "ab"]);
  });

  it("has nothing run that it wrote before it knew of a failure", async () => {
    const { peer, result, typed, passing, gate } = await live();
    peer.reply('gate\nk "a"');
    const { fail } = await gate();
    await passing(peer.told());
    peer.reply('k "b"\ndone');
    await peer.flushed();
    fail();
    expect(await peer.told()).toBe(
      'FAILED gate → it jammed\nNot run: k "a"\nNot run, since you wrote it before you knew this: k "b" done',
    );
    peer.reply('k "c"\ndone');
    expect([(await result).status, typed()]).toEqual(["done", "c"]);
  });

  it("is not believed done after a malformed line, or with an answer that does not fit", async () => {
    const { peer, result } = await live({ schema: { type: "number" } });
    peer.reply("clack save\ndone 1");
    expect(await peer.told()).toMatch(/FAILED clack save.*does not count/s);
    peer.reply("done many");
    expect(await peer.told()).toMatch(/JSON/);
    peer.reply("done 3");
    expect((await result).answer).toBe(3);
  });

  it("is told of a change that it did not make, but not in the middle of a reply", async () => {
    const { peer, bus, surface, clock, passing } = await live();
    peer.write("# waiting\n");
    await peer.flushed();
    surface.tree.append({ role: "alert", name: "Paid" });
    await clock.advance(1000);
    await peer.flushed();
    expect(peer.texts).toHaveLength(1);
    peer.reply();
    await peer.flushed();
    expect(await passing(peer.told())).toMatch(/^\[AX CHANGED\]\n\+ .*alert "Paid"$/);
    await bus.stop();
  });

  it("loses its unfinished statement if the server ends the reply", async () => {
    const { peer, typed } = await live();
    peer.write('k "a"\nm 500 30');
    peer.send({ serverContent: { turnComplete: true, turnCompleteReason: "RESPONSE_REJECTED" } });
    expect(await peer.told()).toMatch(/did not run: m 500 30\n.*RESPONSE_REJECTED/);
    expect(typed()).toBe("a");
  });

  it("is told why a reply with no text was turned down", async () => {
    const { peer } = await live();
    peer.send({ serverContent: { turnComplete: true, turnCompleteReason: "MALFORMED_FUNCTION_CALL" } });
    expect(await peer.told()).toContain("the server ended it (MALFORMED_FUNCTION_CALL)");
  });

  it("is not broken off while it reasons on after a turn", async () => {
    const { peer, clock, surface, passing } = await live();
    peer.send({ serverContent: { turnComplete: true, interactionStatus: "IN_PROGRESS" } });
    await peer.flushed();
    surface.tree.append({ role: "status", children: ["Ready"] });
    await clock.advance(5000);
    await peer.flushed();
    expect(peer.texts).toHaveLength(1);
    peer.reply("#");
    expect(await passing(peer.told())).toContain("Ready");
  });

  it("is sent no half of an emoji", async () => {
    const { first } = await live({ task: "Save \ud83d" });
    expect(first).toContain("Save \ufffd");
  });

  it("never sees a secret", async () => {
    const secrets = { CODE: { value: "hunter2-x", origin: "*" } };
    const { peer, first, surface, passing } = await live({ bus: { secrets }, task: "Use hunter2-x" });
    peer.reply("#");
    await peer.flushed();
    surface.tree.append({ role: "alert", name: "It is hunter2-x" });
    expect(first + (await passing(peer.told()))).toMatch(/Use \$CODE.*It is \$CODE/s);
  });
});

describe("interruption", () => {
  it("stops the running statement and drops the rest, and the model is told", async () => {
    const { peer, result, typed, gate, surface } = await live();
    peer.write('gate\nk "a"\nm 500 30');
    await gate();
    peer.interrupt();
    expect(await peer.told()).toMatch(/^> gate\nYou were interrupted.\nStopped part way: gate\nNot run: k "a"/);
    peer.reply('k "b"\ndone');
    expect([(await result).status, typed(), surface.log.length]).toEqual(["done", "b", 1]);
  });

  it("by our own text, after a stall, lets the whole statements finish", async () => {
    const { peer, typed, gate, passing } = await live();
    peer.write('gate\nk "a"\nm 500 30');
    const { open } = await gate();
    await passing(peer.told());
    peer.interrupt();
    peer.reply('k "b"');
    await peer.flushed();
    open();
    expect(await peer.told()).toContain("This unfinished statement did not run: m 500 30");
    expect(typed()).toBe("ab");
  });
});

describe("a model that only speaks", () => {
  const server = { speaksOnly: true };

  it("acts through a function, and none of its words run", async () => {
    const { peer, result, typed, events } = await live({ server });
    expect(peer.setup.tools[0].functionDeclarations[0].name).toBe("run");
    const inlineData = { mimeType: "audio/pcm;rate=24000", data: Buffer.from([1, 0, 255, 255]).toString("base64") };
    const parts = [{ inlineData }, { text: 'k "x"\n' }];
    peer.send({ serverContent: { modelTurn: { parts }, outputTranscription: { text: 'k "y"\n' } } });
    peer.call("1", 'k "a"\nclack');
    expect(await peer.told()).toMatch(/^1: Nothing ran.\n.*clack/s);
    peer.call("2", 'k "b"\nread total');
    expect(await peer.told()).toBe('2: > k "b"\n> read total\nread total → "42"\nAll ran.');
    peer.call("3", "done ok");
    expect([(await result).answer, typed()]).toEqual(["ok", "b"]);
    expect(events.filter(({ type }) => type === "sound" || type === "said")).toEqual([
      { type: "sound", sound: { samples: Int16Array.of(1, -1), rate: 24_000 } },
      { type: "said", text: 'k "y"\n' },
    ]);
  });

  it("is sent no text during a call, and no answer to one that was cancelled", async () => {
    const { peer, typed, gate, clock } = await live({ server });
    peer.call("1", 'gate\nk "a"');
    await gate();
    await clock.advance(60_000);
    peer.send({ toolCallCancellation: { ids: ["1"] } });
    expect(await peer.told()).toBe('> gate\nYou were interrupted.\nStopped part way: gate\nNot run: k "a"');
    expect(typed()).toBe("");
  });
});

describe("the senses", () => {
  it("stream sound and the newest frame each second, and send readings as text", async () => {
    const { peer, watches, clock, passing } = await live({ bus: { allow: ["mic"] } });
    peer.reply("S voice mode audio; S screen mode image; S midi on");
    await peer.told();
    watches.voice.report({ sound: { samples: Int16Array.of(1, 2), rate: 16_000 } });
    for (const data of ["AAAA", "BBBB", "CCCC"]) {
      watches.screen.report({ picture: picture(data) });
      await peer.flushed();
    }
    expect(peer.input("audio")).toEqual([{ data: "AQACAA==", mimeType: "audio/pcm;rate=16000" }]);
    await clock.advance(1000);
    await peer.flushed();
    expect(peer.input("video").map(({ data }) => data)).toEqual(["AAAA", "CCCC"]);
    expect(peer.input("audioStreamEnd")).toEqual([true]);
    peer.reply("#");
    watches.midi.report({ text: "n 60 90" });
    expect(await passing(peer.told())).toBe("[midi] n 60 90");
  });

  it("drop frames for a server that does not read", async () => {
    const { peer, watches, clock } = await live();
    peer.socket.pause();
    for (let second = 0; second < 25; second++) {
      watches.screen.report({ picture: picture(`${second}`.padEnd(2_000_000, "A")) });
      await clock.advance(1000);
    }
    peer.socket.resume();
    await until(async () => peer.input("video").at(-1)?.data.startsWith("24") || void (await clock.advance(1000)));
    expect(peer.input("video").length).toBeLessThan(15);
  });
});

describe("the connection's time limit", () => {
  it("is met by resuming between two replies, with nothing repeated", async () => {
    const { server, peer, result, typed } = await live();
    peer.handle("h1");
    peer.write('k "a"\nk "');
    peer.send({ goAway: { timeLeft: "50s" } });
    peer.send({ sessionResumptionUpdate: { resumable: false } });
    peer.reply('b"');
    peer.handle("h2");
    const next = await server.next();
    expect(next.setup.sessionResumption).toEqual({ handle: "h2" });
    expect(await next.told()).toBe('> k "a"\n> k "b"\nAll ran.');
    next.reply("done");
    expect([(await result).status, typed(), peer.texts.length]).toEqual(["done", "ab", 1]);
    await until(() => peer.closed);
  });

  it("cuts a reply that outlasts it, and the model is told what it may have forgotten", async () => {
    const { server, peer, typed, clock } = await live();
    peer.handle("h1");
    peer.reply('k "a"');
    await peer.told();
    peer.write('k "b');
    peer.send({ goAway: { timeLeft: "2s" } });
    await peer.flushed();
    await clock.advance(1000);
    const next = await server.next();
    expect(next.setup.sessionResumption).toEqual({ handle: "h1" });
    expect(await next.told()).toMatch(/still: Save Ada\n.*do not repeat it:\n> k "a"\n.*did not run: k "b.*Screen:/s);
    expect(typed()).toBe("a");
  });
});

describe("a connection that drops", () => {
  it("lets a call finish, and starts afresh if the handle is refused", async () => {
    const { server, peer, result, typed, gate, passing } = await live({ server: { speaksOnly: true } });
    peer.handle("expired");
    peer.call("1", 'gate\nk "a"');
    const { open } = await gate();
    peer.socket.terminate();
    open();
    const next = await passing(server.next());
    expect([server.refused.at(-1), next.setup.sessionResumption]).toEqual([expect.stringMatching(/not found/), {}]);
    expect(await next.told()).toMatch(/^The connection was renewed.*Save Ada.*> k "a"\nAll ran/s);
    next.call("2", "done");
    expect([(await result).status, typed()]).toEqual(["done", "a"]);
  });

  it("for good rejects with the work so far, and lets go of what was held", async () => {
    const { server, peer, result, bus, passing, events } = await live();
    peer.reply("k d:shift");
    expect(await peer.told()).toContain("Still held: key shift");
    server.close();
    await expect(passing(result)).rejects.toMatchObject({
      message: expect.stringContaining("cannot reach"),
      result: { usage: { turns: 2 } },
    });
    expect([bus.active.held, events.filter(({ type }) => type === "retry").length]).toEqual([[], 5]);
  });
});

describe("how it ends", () => {
  it("by ask, unless somebody answers", async () => {
    const answers = ["Oslo"];
    const { peer, result } = await live({ ask: () => answers.shift() });
    peer.reply('ask "Where?"');
    expect(await peer.told()).toContain("The user answers: Oslo");
    peer.reply('ask "When?"');
    expect(await result).toMatchObject({ status: "needs_input", answer: "When?" });
  });

  it("at the most turns", async () => {
    const { peer, result } = await live({ maxTurns: 1 });
    peer.reply('k "a"');
    expect((await result).status).toBe("out_of_turns");
  });

  it("when the model falls silent", async () => {
    const { peer, result, passing } = await live();
    expect(await passing(result)).toMatchObject({ status: "failed", answer: "the model has stopped answering" });
    expect(peer.texts.at(-1)).toContain("Nothing is happening");
  });

  it("by stop, which closes the connection", async () => {
    const { peer, result, bus, gate } = await live();
    peer.write("k d:a\ngate\n");
    await gate();
    await bus.stop();
    expect([await result, bus.active.held]).toMatchObject([{ status: "failed", stopped: true }, []]);
    await until(() => peer.closed);
  });
});
