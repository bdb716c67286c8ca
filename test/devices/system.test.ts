import { existsSync } from "node:fs";
import { describe, expect, it } from "vitest";
import { padAtRest } from "../../src/devices/ports.ts";
import { connect } from "../../src/devices/system/midi-ports.ts";
import { vigemPad } from "../../src/devices/system/vigem.ts";
import { fromReport, toReport } from "../../src/devices/system/xusb.ts";
import { clx } from "../cli/clx.ts";

describe("Windows, as far as its bytes", () => {
  const state = { ...padAtRest(), a: 1, up: 1, guide: 1, lt: 1, lx: -1, ry: 1 };

  it("ViGEmBus is asked for a free serial number, and given XUSB reports", async () => {
    const requests = [];
    const driver = {
      request(code, buffer) {
        requests.push(`${code.toString(16)} ${buffer.toString("hex")}`);
        return !(code === 0x2aa004 && buffer[4] === 1);
      },
      close: () => requests.push("closed"),
    };
    const pad = await vigemPad(driver);
    pad.send(state);
    pad.close();
    expect(requests).toEqual([
      "2aa00c 0800000001000000",
      "2aa004 1000000001000000000000005e048e02",
      "2aa004 1000000002000000000000005e048e02",
      "2aa010 0800000002000000",
      "2aa808 14000000020000000114ff00008000000000ff7f",
      "closed",
    ]);
  });

  it("XInput's state reads back", () => expect(fromReport(toReport(state))).toEqual(state));
});

describe("a MIDI port's name", () => {
  const names = ["FLUID Synth", "Synth", "Synth 2"];
  const output = {
    getPortCount: () => names.length,
    getPortName: (index) => names[index],
    openPort() {},
    openVirtualPort() {},
  };
  const find = (target) => connect(output, { kind: "midi", name: "midi1", target }).port;

  it("is matched whole, or by a part that only one has", () => {
    expect([find("Synth"), find("fluid")]).toEqual(["Synth", "FLUID Synth"]);
    expect(() => find("syn")).toThrow('several MIDI ports match "syn". Choose from: "FLUID Synth", "Synth", "Synth 2"');
    expect(() => find("piano")).toThrow('no MIDI port matches "piano"');
  });
});

describe.runIf(process.platform === "linux")("a missing device", () => {
  it.each(
    [
      ["pad", "/dev/uinput", "p a", "sudo modprobe uinput"],
      ["midi", "/dev/snd/seq", "M n 60", "sudo modprobe snd-seq"],
    ].filter(([, file]) => !existsSync(file)),
  )("%s is reported with its fix", async (device, _file, statement, fix) => {
    const [declared, used] = await Promise.all(
      [device, "voice"].map((flag) => clx(["run", "--device", flag, "-e", statement])),
    );
    expect(declared).toMatchObject({ code: 2, stderr: expect.stringContaining(fix) });
    expect(used).toMatchObject({ code: 1, stderr: expect.stringContaining(fix) });
  });

  it("a screen is not pretended where there are only devices", async () => {
    const { code, stderr } = await clx(["run", "--device", "voice", "-e", "click Save"]);
    expect([code, stderr]).toEqual([1, expect.stringContaining("click is not available on the devices surface")]);
  });
});
