import { describe, expect, it } from "vitest";
import { systemPrompt } from "../../src/agent/prompt.ts";
import { readDeclarations } from "../../src/devices/declarations.ts";
import { createDevices } from "../../src/devices/devices.ts";
import { openBus } from "../../src/entries/node/open-bus.ts";
import { SetupError } from "../../src/runtime/errors.ts";
import { loadPeer } from "../../src/runtime/peers.ts";
import { rig } from "../runtime/rig.ts";

/** Devices that write down when each message came. */
function devices(declared = [], { openMs = 0, sendMs = 0 } = {}) {
  const log = [];
  const open = (show) => async (spec) => {
    if (openMs) await parts.clock.sleep(openMs);
    return {
      close() {},
      async send(message) {
        log.push(`${Math.round(parts.clock.now() - start)} ${spec.name} ${show(message)}`.trim());
        if (sendMs) await parts.clock.sleep(sendMs);
      },
    };
  };
  const offRest = (state) => Object.entries(state).flatMap(([name, at]) => (at ? `${name}=${+at.toFixed(2)}` : []));
  const backend = { pad: open((state) => offRest(state).join(" ")), midi: open((bytes) => bytes.join(" ")) };
  const parts = rig([], { handlers: createDevices(backend, readDeclarations(declared).specs).handlers });
  const start = parts.clock.now();
  return { ...parts, log };
}

describe("p", () => {
  it.each([
    ["p a", ["0 pad1 a=1", "50 pad1"]],
    ["p a 200ms", ["0 pad1 a=1", "200 pad1"]],
    ["p a; p a", ["0 pad1 a=1", "50 pad1", "84 pad1 a=1", "134 pad1"]],
    ["p a; p b", ["0 pad1 a=1", "50 pad1", "50 pad1 b=1", "100 pad1"]],
    ["p a; w 17ms; p a", ["0 pad1 a=1", "50 pad1", "67 pad1 a=1", "117 pad1"]],
    ["p d:dp up; p dp left", ["0 pad1 up=1", "0 pad1 up=1 left=1", "50 pad1 up=1"]],
    ["p d:dp up; p d:dp dr; p u:dp dr", ["0 pad1 up=1", "0 pad1 down=1 right=1", "0 pad1"]],
    ["p lt 1; p lt ~0 16ms", ["0 pad1 lt=1", "8 pad1 lt=0.5", "16 pad1"]],
    ["p ls ~1 0 16ms | p a 8ms", ["0 pad1 a=1", "8 pad1 a=1 lx=0.5", "8 pad1 lx=0.5", "16 pad1 lx=1"]],
  ])("%s", async (text, expected) => {
    const { turn, log } = devices();
    await turn(text);
    expect(log).toEqual(expected);
  });
});

describe("time", () => {
  it("does not drift over a minute of notes on a port that is slow to open and to send", async () => {
    const { script, log } = devices([], { openMs: 300, sendMs: 3 });
    await script("r 1200 { M n 60 100 30ms; w 20ms }");
    expect(log.slice(0, 2)).toEqual(["300 midi1 144 60 100", "330 midi1 128 60 0"]);
    expect(log.at(-2)).toBe(`${300 + 1199 * 50} midi1 144 60 100`);
  });

  it("does not drift over taps", async () => {
    const { script, log } = devices([], { sendMs: 3 });
    await script("w 10ms; r 100 { p a; w 50ms }");
    expect(log.at(-2)).toBe(`${10 + 99 * 100} pad1 a=1`);
  });
});

describe("what is held", () => {
  const HOLD = "p d:a; p ls 1 0; M n 60; M cc 64 127; M cc 1 5";
  const LET_GO = ["0 midi1 176 64 0", "0 midi1 128 60 0", "0 pad1 a=1", "0 pad1"];

  it("lasts across turns, and is let go at stop", async () => {
    const { turn, bus, log } = devices();
    await turn(HOLD);
    expect(bus.active.held).toEqual(["pad1 a", "pad1 lx", "midi1 n 60", "midi1 cc 64"]);
    await bus.stop();
    expect(log.slice(5)).toEqual(LET_GO);
  });

  it.each([
    ["a script's end", (parts) => parts.script(HOLD)],
    ["a failure", (parts) => parts.turn(`${HOLD}; $x = read $unset`)],
    ["closing", (parts) => parts.turn(HOLD).then(() => parts.bus.close())],
  ])("is let go at %s", async (_when, work) => {
    const parts = devices();
    await work(parts);
    expect(parts.log.slice(5)).toEqual(LET_GO);
  });

  it("is let go when its channel is stopped in the middle of a note", async () => {
    const { turn, log } = devices();
    await turn("M n 40; @lead: M n 60 100 1s; w 100ms; stop lead; w 2s");
    expect(log).toEqual(["0 midi1 144 40 100", "0 midi1 144 60 100", "100 midi1 128 60 0"]);
  });

  it("does not include a note that velocity 0 has ended", async () => {
    const { turn, bus } = devices();
    await turn("M n 60; M n 60 0; M n 60 ch 2; M o 60");
    expect(bus.active.held).toEqual(["midi1 n 60 ch 2"]);
  });
});

describe("choosing a device", () => {
  it.each([
    [[], "@pad2: p d:a", "pad2"],
    [[], "@jump: p d:a", "pad1"],
    [[], "@midi2: p d:a", "pad1"],
    [[], "@midi2: M pc 1", "midi2"],
    [["midi", "drums=midi"], "@drums: M pc 1", "drums"],
    [["midi", "drums=midi"], "M pc 1", "midi1"],
    [["synth=midi:FLUID"], "M pc 1", "synth"],
  ])("with %j, %s goes to %s", async (declared, text, name) => {
    const { script, log } = devices(declared);
    await script(text);
    expect(log[0].split(" ")[1]).toBe(name);
  });

  it.each([
    ["@pad9: p a", "there is no pad9: use pad1 to pad8"],
    ["@midi0: M pc 1", "there is no midi0: use midi1 to midi16"],
    ["$n = 128; M n $n", "$n is 128, which M cannot take there"],
  ])("%s fails", async (text, message) => {
    const { script, log } = devices();
    expect((await script(text)).error.message).toBe(message);
    expect(log).toEqual([]);
  });

  it.each([["joystick"], ["pad:x"], ["pad2=midi"], ["a b=pad"], [""], ["pad", "pad1"], ["pad99"]])(
    "refuses the declaration %j",
    (...texts) => expect(() => readDeclarations(texts)).toThrow(SetupError),
  );
});

it("a prompt lists the verbs of declared devices only", async () => {
  const port = async () => ({ close() {} });
  const verbsOf = async (options) => {
    const surface = { kind: "desktop", handlers: {}, onEvent() {} };
    const bus = await openBus(surface, options, {}, { backend: { pad: port, midi: port } });
    return systemPrompt(bus.offer()).match(/^[pMv!](?= )/gm);
  };
  expect(await verbsOf({})).toBeNull();
  expect(await verbsOf({ devices: ["drums=midi"] })).toEqual(["M"]);
  expect(await verbsOf({ devices: ["pad", "voice"], allow: ["shell"] })).toEqual(["p", "v", "!"]);
});

it("a missing binding gives the line that installs it", async () => {
  const missing = () => Promise.reject(Object.assign(new Error("Cannot find"), { code: "ERR_MODULE_NOT_FOUND" }));
  await expect(loadPeer("a pad", "koffi", missing)).rejects.toThrow(
    "a pad needs the package koffi, which is not installed. Run: npm install koffi",
  );
});
