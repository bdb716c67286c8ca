import { execFileSync } from "node:child_process";
import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { afterEach, expect, test, vi } from "vitest";
import { linuxBattery } from "../../../src/devices/system-state.ts";
import { openBus } from "../../../src/entries/node/open-bus.ts";
import { useStage } from "../../desktop/support/rig.ts";
import { Session } from "../../desktop/support/session.ts";
import { LONG, sensing, upTo } from "./listening.ts";
import { personSuite } from "./person-suite.ts";

const stage = useStage(() => Session.x11());
const xdotool = (...args) => stage.session.run("xdotool", ...args);
const FIELDS = [
  { key: "user", kind: "field", name: "User" },
  { key: "pin", kind: "password", name: "Pin" },
];
let last: Awaited<ReturnType<typeof openBus>> | undefined;

async function open(allow = [], options = {}) {
  await last?.senses?.close();
  await stage.app.open(FIELDS);
  last = await openBus(stage.surface, { allow }, stage.surface.sources);
  await last.run('wf field "User" 20s');
  return sensing(last, options);
}

function copy(text: string, ...flags: string[]) {
  stage.session
    .start("xclip", ["-quiet", "-selection", "clipboard", ...flags], { stdio: ["pipe", "ignore", "ignore"] })
    .stdin?.end(text);
}

afterEach(() => void vi.unstubAllEnvs());

personSuite(
  {
    type: (text) => xdotool("type", text),
    key: (way, key) =>
      xdotool(way === "press" ? "key" : `key${way}`, key.replace("Arrow", "").replace("Control", "ctrl")),
    move: (x, y) => stage.session.person(`@${x},${y}`),
    button: (way) => xdotool(`mouse${way}`, "1"),
    wheelDown: () => xdotool("click", "5"),
    copy: async (text) => copy(text),
  },
  open,
);

test("the person's text is read by their layout, with AltGr and dead keys", async ({ onTestFinished }) => {
  await stage.session.run("setxkbmap", "de");
  onTestFinished(async () => void (await stage.session.run("setxkbmap", "us")));
  const bus = await open(["keys"]);
  await bus.run("S key mode cooked");
  await stage.session.person("29", "47", "+108", "24", "-108", "21", "26", "74");
  expect(await upTo(bus, "f8")).toEqual(['[key] "zö@é"', "[key] f8"]);
  expect(await stage.app.value("user")).toBe("zö@é");
});

test("the person's buttons are told as apps get them, on a mouse that is set for the left hand", async ({
  onTestFinished,
}) => {
  const remap = async (to) => void (await stage.session.run("xmodmap", "-e", `pointer = ${to}`));
  const bus = await open();
  await stage.session.person("@600,450");
  await bus.run("S mouse mode event");
  await remap("3 2 1 5 4");
  onTestFinished(() => remap("default"));
  await xdotool("click", "3");
  expect(await upTo(bus, "click")).toEqual(["[mouse] click @600,450"]);
  await xdotool("click", "5");
  expect(await upTo(bus, "scroll")).toEqual(["[mouse] scroll up @600,450"]);
});

test("the default sensors are silent on an idle desktop, and tell of another window", async () => {
  const bus = await open([], { defaults: true, observes: true });
  expect(await bus.run("S screen off; ? app")).toEqual({ app: "scene", title: "Scene", pid: stage.app.process.pid });
  expect(await bus.take()).toEqual([]);
  await stage.app.ask("show", [], "Mail");
  expect((await upTo(bus, "Mail")).at(-1)).toBe('[app] "scene" "Mail"');
  expect(await bus.take()).toEqual([]);
});

test("what a password manager has copied is masked, and a picture is no text", async () => {
  const bus = await open(["clip"]);
  copy("sesame", "-target", "x-kde-passwordManagerHint");
  await expect.poll(() => bus.run("? clip"), LONG).toBe("•••");
  copy("PNG", "-target", "image/png");
  await expect.poll(() => bus.run("? clip"), LONG).toBe("");
});

test("? time is the local time, and ? sys agrees with the system's tools", async () => {
  const bus = await open();
  vi.stubEnv("TZ", "America/St_Johns");
  const date = () =>
    execFileSync("date", ["+%FT%T%:z %a"], { env: { TZ: "NST3:30NDT,M3.2.0,M11.1.0" } })
      .toString()
      .trim();
  const [before, told, after] = [date(), `${await bus.run("? time")}`, date()];
  expect(told).toMatch(/-0[23]:30 \w{3} America\/St_Johns$/);
  expect([before, told.slice(0, before.length), after]).toEqual([before, told.slice(0, before.length), after].sort());
  const getconf = (name) => Number(execFileSync("getconf", [name]));
  const total = Number(((getconf("_PHYS_PAGES") * getconf("PAGE_SIZE")) / 2 ** 30).toFixed(1));
  expect(await bus.run("? sys")).toMatch(new RegExp(`^cpu \\d+% of \\d+ cores, mem [\\d.]+ of ${total} GB`));
});

test("the machine's battery is told, and not a mouse's", async () => {
  const supplies = { AC: "ONLINE=0", A0: "SCOPE=Device CAPACITY=5", BAT0: "STATUS=Discharging CAPACITY=61" };
  const folder = join(stage.session.home, "power_supply");
  for (const [name, facts] of Object.entries(supplies)) {
    mkdirSync(join(folder, name), { recursive: true });
    writeFileSync(join(folder, name, "uevent"), facts.replace(/(\S+) ?/g, "POWER_SUPPLY_$1\n"));
  }
  expect(await linuxBattery(folder)).toEqual({ percent: 61, plugged: false });
});
