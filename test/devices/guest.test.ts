import { join } from "node:path";
import { beforeAll, describe, expect, it } from "vitest";
import { LERP, MIDI_EXAMPLES, PAD_EXAMPLES } from "./examples.ts";
import { runInGuest } from "./guest/boot.ts";

const LIMIT_MS = 900_000;
/** Each process takes many seconds to start under emulation, so `npm run test:guest` has the rest. */
const thorough = import.meta.env.MODE === "thorough";
const exits = thorough ? ["SIGINT", "SIGKILL", "a crash"] : ["SIGKILL"];
const canBoot = process.platform === "linux" && process.arch === "x64";

describe.runIf(canBoot || process.env.CI)("in a Linux guest", () => {
  let output = "";
  const result = (name) => {
    const all = [...output.matchAll(/^RESULT (.*?)\r?$/gm)].map(([, json]) => JSON.parse(json));
    const found = all.find(([own]) => own === name);
    if (!found) throw new Error(`The guest never got to "${name}":\n${output.slice(-3000)}`);
    return found[1];
  };

  beforeAll(async () => {
    const script = (examples) => examples.map(([statement]) => statement).join("\n");
    const plan = JSON.stringify({
      pads: script(PAD_EXAMPLES),
      lerp: LERP,
      midi: script(MIDI_EXAMPLES),
      exits,
      doctor: thorough,
    });
    output = await runInGuest([process.execPath, join(import.meta.dirname, "guest/main.mjs"), plan], LIMIT_MS);
  }, LIMIT_MS + 120_000);

  it("evtest finds an Xbox 360 pad, and reads back every example", () => {
    expect(result("identity")).toMatch(/vendor 0x45e product 0x28e[\s\S]*"Microsoft X-Box 360 pad"/);
    expect(result("pad")).toEqual(PAD_EXAMPLES.flatMap(([, events]) => events));
  });

  it("evtest sees a lerp fall steadily to the centre", () => {
    const xs = result("lerp").flatMap((event) => (event.startsWith("ABS_X ") ? Number(event.slice(6)) : []));
    expect(xs).toEqual(xs.toSorted((a, b) => b - a));
    expect(xs[0]).toBeLessThan(16384);
    expect(result("lerp").slice(-2)).toEqual(["ABS_X 0", "ABS_Y 0"]);
  });

  it("a named pad is a device of its own, and is let go when the script ends", () => {
    expect(result("second pad")).toEqual(["BTN_EAST 1", "ABS_Y -32768", "ABS_Y 0", "BTN_EAST 0"]);
  });

  it("aseqdump reads back every MIDI example, from our port and on its own", () => {
    expect(result("midi")).toEqual(MIDI_EXAMPLES.flatMap(([, lines]) => lines));
    expect(result("second port")).toEqual(["Note on 0, note 48, velocity 80", "Note off 0, note 48, velocity 0"]);
  });

  it("the sensors leave our own input out", () => {
    expect(result("own input")).toEqual([]);
  });

  it("the pad sensor reports evemu's pad in each mode", () => {
    const buttons = (lines) => lines.filter((line) => !line.startsWith("[pad] ls "));
    expect(buttons(result("pad full"))).toEqual(
      ["connected", "d:a", "u:a", "d:y", "u:y", "d:rt"].map((text) => `[pad] ${text}`),
    );
    expect(result("pad query")).toBe("ls 0.5 1 rs 0 0 lt 0 rt 1 d:rt");
    expect(buttons(result("pad stick"))).toEqual(["[pad] connected"]);
    expect(result("pad event")).toEqual(
      ["d:dp up", "u:b", "u:rt", "u:dp up", "disconnected"].map((text) => `[pad] ${text}`),
    );
  });

  it("a Sony pad's square is x, as the left button is everywhere", () => {
    expect(result("Sony pad")).toEqual(["[pad] d:x", "[pad] d:a"]);
  });

  it("the MIDI sensor reports what aplaymidi plays", () => {
    const played = ["n 60 90", "n 64 70 ch 2", "o 60", "cc 1 33", "pb 12288", "pc 7"];
    expect(result("midi sensor")).toEqual(played.map((text) => `[midi] ${text}`));
    expect(result("midi query")).toBe("sounding: n 64 ch 2");
  });

  it("closing unplugs everything", () => expect(result("closed")).toBe(true));

  it.each(exits)("%s leaves no note sounding and no pad behind", (name) => {
    expect(result(name)).toEqual({
      plugged: 1,
      midi: [
        "Control change 0, controller 64, value 0",
        "Control change 0, controller 64, value 127",
        "Note off 1, note 72, velocity 0",
        "Note on 1, note 72, velocity 100",
      ],
    });
  });

  it.runIf(thorough)("clx doctor finds both, and names the ports", () => {
    expect(result("doctor")).toMatch(/^ok +pad .*\nok +midi .*aseqdump/);
  });
});
